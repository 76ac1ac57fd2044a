package dev.pgtremor.producers.benchbase;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.output.SummaryDraft;
import dev.pgtremor.producers.formats.SavedFile;
import dev.pgtremor.producers.text.SavedText;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Optional;

/** summary.json, which has BenchBase's own totals and the run's parameters. */
final class SummaryFile {
    static final String THROUGHPUT = "Throughput (requests/second)";

    /** A summary has about 1 KB. */
    private static final int MOST_BYTES = 1 << 20;

    /** Our names for its parameters. */
    private static final Map<String, String> PARAMETERS = Map.of(
            "terminals", "clients", "scalefactor", "scale", "Benchmark Type", "script", "isolation", "isolation");

    private static final ObjectMapper MAPPER = new ObjectMapper();

    private SummaryFile() {}

    static RunPart read(SavedFile file) throws IOException {
        JsonNode json;
        try (InputStream in = file.open()) {
            json = MAPPER.readTree(SavedText.firstBytes(in, MOST_BYTES));
        } catch (JacksonException e) {
            throw Failure.badInput(file.name() + " is not a whole summary of BenchBase (" + Failure.reason(e) + ")", e);
        }
        RunPart part = new RunPart();
        SummaryDraft summary = part.summary;
        summary.tps = number(json, THROUGHPUT)
                .orElseThrow(() ->
                        Failure.badInput(file.name() + " has no number for \"" + THROUGHPUT + "\" at its top level"));
        PARAMETERS.forEach((key, name) -> {
            if (json.hasNonNull(key)) {
                summary.parameters.put(name, json.get(key).asText());
            }
        });
        summary.transactions =
                number(json, "Measured Requests").map(Math::round).orElse(null);
        JsonNode latencies = json.path("Latency Distribution");
        summary.latencyMs = number(latencies, "Average Latency (microseconds)")
                .map(us -> us / 1000)
                .orElse(null);
        number(latencies, "99th Percentile Latency (microseconds)").ifPresent(us -> {
            summary.percentile = 99;
            summary.percentileMs = us / 1000;
        });
        number(json, "Elapsed Time (nanoseconds)").ifPresent(ns -> {
            summary.durationS = Math.rint(ns / 1e9);
            // The summary is written just after the run. Its "Start timestamp" lies before the warm-up.
            part.zeroMs = number(json, "Current Timestamp (milliseconds)")
                    .map(ms -> Math.round(ms - ns / 1e6))
                    .orElse(null);
        });
        if (json.path("Final State").asText().equals("ERROR")) {
            part.payloads.add(new ToolLine(ToolLine.Kind.ERROR, "BenchBase's final state is ERROR"));
        }
        return part;
    }

    /** BenchBase writes -1 for a figure that it does not have. */
    private static Optional<Double> number(JsonNode object, String key) {
        return Optional.of(object.path(key).asDouble(-1)).filter(value -> value >= 0 && value < 1e18);
    }
}
