package dev.pgtremor.core.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * Brings the JSON of an {@link AnalysisState} of any earlier version up to today's, one version at a time. A step that has
 * been released never changes, and names no class of today.
 */
final class StateMigration {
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

    private StateMigration() {}

    static void migrate(int version, ObjectNode state) {
        if (version < 2) {
            fromVersion1(state);
        }
        if (version < 3) {
            ObjectNode recurrences = state.putObject("recurrences");
            recurrences.putArray("loose");
            recurrences.putArray("patterns");
            recurrences.putObject("swings").putArray("swings");
            ObjectNode episodes = state.withObjectProperty("episodes");
            episodes.putArray("log");
            episodes.withArrayProperty("recent").forEach(entry -> ((ObjectNode) entry).putArray("log"));
            episodes.withObjectProperty("samples").putArray("client_host");
            episodes.withObjectProperty("samples").putArray("progress");
        }
        if (version < 4) {
            ObjectNode breakdown =
                    state.withObjectProperty("result").putObject("breakdown").putObject("so_far");
            breakdown.putObject("per_transaction");
            breakdown.putArray("statements");
            ObjectNode episodes = state.withObjectProperty("episodes");
            episodes.putArray("profiles");
            episodes.withArrayProperty("recent").forEach(entry -> ((ObjectNode) entry).putArray("risers"));
        }
    }

    /** Version 1 was the private fields of the analysis, by name. Its earliest states lack the parts that came later. */
    private static void fromVersion1(ObjectNode state) {
        ObjectNode result = state.withObjectProperty("tally");
        rename(state, "tally", "result");
        rename(result, "guests", "joined");
        result.set("own", process(result));
        result.withObjectProperty("joined").properties().forEach(joined -> joined.setValue(process(joined.getValue())));
        result.withObjectProperty("latencies");
        if (!state.has("clock")) {
            state.putObject("clock").put("speed", 1).put("period_s", 1);
        }
        state.putArray("open_findings");

        ObjectNode episodes = state.withObjectProperty("episodes");
        episodes.withArrayProperty("recent").forEach(entry -> rename(entry, "echo", "suppressed"));
        ObjectNode samples = episodes.withObjectProperty("samples");
        samples.withArrayProperty("server").forEach(sample -> nameFigures(sample, SERVER_FIGURES));
        samples.withArrayProperty("host").forEach(sample -> nameFigures(sample, HOST_FIGURES));
        samples.withArrayProperty("waits").forEach(sample -> nameFigures(sample, List.of()));
        samples.put("host_source", samples.path("host_source").asText("host"));
        nothingSwitchedOff(samples);

        ArrayNode instances = state.arrayNode();
        state.path("detectors").properties().forEach(spikes -> {
            rename(spikes.getValue(), "calm", "normal");
            rename(spikes.getValue(), "disturbance", "episode");
            add(instances, "spike", spikes.getKey(), spikes.getValue());
        });
        state.path("tail_detectors").properties().forEach(tails -> {
            rename(tails.getValue(), "calm", "normal");
            add(instances, "p99", tails.getKey().replaceFirst("\\.p99$", ""), tails.getValue());
        });
        rename(state.path("checkpoints"), "teeth", "absorbed_shifts");
        rename(state.path("checkpoints"), "in_trough", "slowed_by_checkpoint");
        rename(state.path("attendance"), "first_words", "first_error");
        rename(state.path("attendance"), "told", "reported");
        add(instances, "trend", "", state.path("trend"));
        add(instances, "checkpoints", "", state.path("checkpoints"));
        add(instances, "clients", "", state.path("attendance"));
        nothingSwitchedOff(state.putObject("detectors").set("instances", instances));
    }

    private static void add(ArrayNode instances, String name, String source, JsonNode state) {
        if (state.isObject()) {
            instances
                    .addObject()
                    .put("name", name)
                    .put("source", source)
                    .put("version", 1)
                    .set("state", state);
        }
    }

    private static void nothingSwitchedOff(ObjectNode parent) {
        ObjectNode isolation = parent.putObject("isolation");
        isolation.putArray("switched_off");
        isolation.putArray("warnings");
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
