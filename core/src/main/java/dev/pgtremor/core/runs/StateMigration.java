package dev.pgtremor.core.runs;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.ResolvableDeserializer;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgtremor.core.course.Attendance;
import dev.pgtremor.core.course.CheckpointCycles;
import dev.pgtremor.core.course.Trend;
import dev.pgtremor.core.spikes.SpikeDetector;
import dev.pgtremor.core.spikes.TailDetector;
import java.io.IOException;
import java.util.List;

/** Reads a run's stored analysis, and first brings one of version 1 into today's layout. */
final class StateMigration extends JsonDeserializer<RunAnalysis> {
    /** Version 1 stored these figures of each sample, in this order and without their names. */
    private static final List<String> SERVER_FIGURES = List.of(
            "connections",
            "sessions_per_s",
            "vacuums_busy",
            "checkpoint_running",
            "checkpoint_busy",
            "checkpoint_syncing",
            "wal_fpi_per_s",
            "wal_bytes_per_s",
            "commits_per_s");

    private static final List<String> HOST_FIGURES = List.of(
            "cpus",
            "runnable",
            "cpu_idle_pct",
            "cpu_steal_pct",
            "pressure_memory_pct",
            "pressure_io_pct",
            "swapped_pages_per_s",
            "disk_busy_pct");

    @Override
    public RunAnalysis deserialize(JsonParser json, DeserializationContext context) throws IOException {
        ObjectNode state = context.readValue(json, ObjectNode.class);
        if (state.has("tally")) {
            fromVersion1(state);
        }
        JavaType type = context.constructType(RunAnalysis.class);
        JsonDeserializer<Object> fields = context.getFactory()
                .createBeanDeserializer(context, type, context.getConfig().introspect(type));
        ((ResolvableDeserializer) fields).resolve(context);
        try (JsonParser tree = state.traverse(json.getCodec())) {
            tree.nextToken();
            return (RunAnalysis) fields.deserialize(tree, context);
        }
    }

    private static void fromVersion1(ObjectNode state) {
        rename(state, "tally", "result");
        JsonNode result = state.path("result");
        rename(result, "guests", "joined");
        ((ObjectNode) result).set("own", process(result));
        result.path("joined").properties().forEach(joined -> joined.setValue(process(joined.getValue())));

        JsonNode samples = state.path("episodes").path("samples");
        samples.path("server").forEach(sample -> nameFigures(sample, SERVER_FIGURES));
        samples.path("host").forEach(sample -> nameFigures(sample, HOST_FIGURES));
        samples.path("waits").forEach(sample -> nameFigures(sample, List.of()));
        state.path("episodes").path("recent").forEach(entry -> rename(entry, "echo", "suppressed"));

        ObjectNode instances = state.objectNode();
        state.path("detectors").properties().forEach(spikes -> {
            rename(spikes.getValue(), "calm", "normal");
            rename(spikes.getValue(), "disturbance", "episode");
            ((ObjectNode) spikes.getValue()).put("@class", SpikeDetector.class.getName());
            instances.withObjectProperty("spike").set(spikes.getKey(), spikes.getValue());
        });
        state.path("tail_detectors").properties().forEach(tails -> {
            rename(tails.getValue(), "calm", "normal");
            ((ObjectNode) tails.getValue()).put("@class", TailDetector.class.getName());
            instances.withObjectProperty("p99").set(tails.getKey().replaceFirst("\\.p99$", ""), tails.getValue());
        });
        rename(state.path("checkpoints"), "teeth", "absorbed_shifts");
        rename(state.path("checkpoints"), "in_trough", "slowed_by_checkpoint");
        rename(state.path("attendance"), "first_words", "first_error");
        rename(state.path("attendance"), "told", "reported");
        move(state.path("trend"), Trend.class, instances.putObject("trend"));
        move(state.path("checkpoints"), CheckpointCycles.class, instances.putObject("checkpoints"));
        move(state.path("attendance"), Attendance.class, instances.putObject("clients"));
        state.putObject("detectors").set("instances", instances);
    }

    private static void move(JsonNode detector, Class<?> type, ObjectNode bySource) {
        if (detector instanceof ObjectNode fields) {
            bySource.set("", fields.put("@class", type.getName()));
        }
    }

    private static ObjectNode process(JsonNode old) {
        ObjectNode totals = (ObjectNode) old.get("totals");
        totals.set("summary", old.get("summary"));
        totals.set("parameters", old.has("parameters") ? old.get("parameters") : totals.objectNode());
        ObjectNode latency = totals.putObject("latency");
        latency.set("weight", totals.get("timed_transactions"));
        latency.set("sum", totals.get("latency_sum"));
        latency.set("squares", totals.get("latency_squares"));
        return totals;
    }

    private static void nameFigures(JsonNode sample, List<String> names) {
        ObjectNode values = ((ObjectNode) sample).putObject("values");
        for (int i = 0; i < names.size(); i++) {
            JsonNode figure = sample.path("figures").path(i);
            if (figure.isNumber()) {
                values.set(names.get(i), figure);
            }
        }
    }

    private static void rename(JsonNode parent, String from, String to) {
        if (parent instanceof ObjectNode fields && fields.has(from)) {
            fields.set(to, fields.remove(from));
        }
    }
}
