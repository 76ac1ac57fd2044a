package dev.pgtremor.sinks.influx;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerLog;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Exclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.Note;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.SeriesSnapshot;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.results.VerdictSnapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which points each event and snapshot becomes. Whatever can change later is a field, never a tag. */
final class Schema {
    /** Every measurement that events go into. Deleting a run goes by this list. */
    static final List<String> OF_EVENTS =
            List.of("progress", "latencies", "server", "waits", "host", "client_host", "server_log");

    private Schema() {}

    static List<String> points(Event event) {
        Payload data = event.data();
        if (data instanceof Interval interval) {
            return progress(event, interval);
        }
        if (data instanceof Latencies latencies && !latencies.wholeRun()) {
            return percentiles(ofSource("latencies", event), latencies)
                    .whole("count", latencies.count())
                    .number("elapsed_s", latencies.toS())
                    .at(event.timeMs());
        }
        if (data instanceof ServerSample sample) {
            return sample("server", event).numbers(sample.values()).at(event.timeMs());
        }
        if (data instanceof HostSample sample) {
            return sample(event.source().equals(Event.CLIENT_HOST) ? "client_host" : "host", event)
                    .numbers(sample.values())
                    .at(event.timeMs());
        }
        if (data instanceof ServerLog entry) {
            return sample("server_log", event)
                    .text("kind", entry.kind().label())
                    .text("severity", entry.severity())
                    .text("line", entry.line())
                    .number("duration_ms", entry.durationMs())
                    .at(event.timeMs());
        }
        if (data instanceof WaitSample sample) {
            double active = sample.backends().values().stream()
                    .mapToDouble(Double::doubleValue)
                    .sum();
            return sample("waits", event)
                    .number("active", active)
                    .numbers(sample.backends())
                    .at(event.timeMs());
        }
        return List.of();
    }

    static List<String> points(Snapshot snapshot) {
        if (snapshot instanceof RunResult result) {
            return run(result);
        }
        if (snapshot instanceof SeriesSnapshot series) {
            return AcrossRunsSchema.points(series);
        }
        if (snapshot instanceof VerdictSnapshot verdict) {
            return AcrossRunsSchema.points(verdict);
        }
        if (snapshot instanceof HistorySnapshot history) {
            return HistorySchema.points(history);
        }
        if (snapshot instanceof Exclusion word) {
            return runRow(word.experiment(), word.id(), word.variant())
                    .flag("excluded", word.excluded())
                    .at(word.startMs());
        }
        if (snapshot instanceof Note note) {
            return runRow(note.experiment(), note.id(), note.variant())
                    .text("note", note.text())
                    .at(note.startMs());
        }
        Finding finding = (Finding) snapshot;
        return finding(finding, finding.timeMs());
    }

    /** The points of a conclusion at another time than its own. A finding keeps its own in start_ms. */
    static List<String> points(Conclusion conclusion, long timeMs) {
        return conclusion instanceof Finding finding
                ? finding(finding, timeMs)
                : points(conclusion.stamped(conclusion.version(), timeMs));
    }

    private static LineProtocol sample(String measurement, Event event) {
        return new LineProtocol(measurement).tag("run", event.run());
    }

    private static LineProtocol ofSource(String measurement, Event event) {
        return new LineProtocol(measurement)
                .tag("experiment", event.experiment())
                .tag("run", event.run())
                .tag("source", event.source())
                .tag("variant", event.variant());
    }

    private static LineProtocol percentiles(LineProtocol point, @Nullable Latencies latencies) {
        return latencies == null
                ? point
                : point.number("p50_ms", latencies.p50Ms())
                        .number("p95_ms", latencies.p95Ms())
                        .number("p99_ms", latencies.p99Ms())
                        .number("p999_ms", latencies.p999Ms())
                        .number("max_ms", latencies.maxMs());
    }

    private static List<String> progress(Event event, Interval interval) {
        return ofSource("progress", event)
                .number("tps", interval.tps())
                .number("latency_ms", interval.latencyMs())
                .number("stddev_ms", interval.stddevMs())
                .number(
                        interval.percentile() == null
                                ? "latency_percentile_ms"
                                : "latency_p" + interval.percentile() + "_ms",
                        interval.percentileMs())
                .number("lag_ms", interval.lagMs())
                .number("elapsed_s", interval.toS())
                .whole("failed", interval.failed())
                .whole("skipped", interval.skipped())
                .whole("retried", interval.retried())
                .whole("retries", interval.retries())
                .at(event.timeMs());
    }

    /** A run's result, its exclusion and its note have the same tags and time, so InfluxDB merges them into one point. */
    private static LineProtocol runRow(String experiment, String run, String variant) {
        return new LineProtocol("runs")
                .tag("experiment", experiment)
                .tag("run", run)
                .tag("variant", variant);
    }

    private static List<String> run(RunResult run) {
        LineProtocol point = runRow(run.experiment(), run.id(), run.variant());
        Block block = run.block();
        return percentiles(point, run.course().latencies())
                .text("run_id", run.id())
                .text("experiment_name", run.experiment())
                .text("status", run.status().label())
                .text("tool", run.tool())
                .text("revision", run.revision())
                .text("parameters", run.parameters().toString())
                .text(
                        "series_name",
                        run.course().retimed()
                                ? ""
                                : AcrossRunsSchema.name(run.variant(), run.revision(), run.workload()))
                .whole("end_ms", run.endMs())
                .number("clients", run.parameters().number("clients"))
                .text("block", block == null ? null : block.id())
                .number("cpu_us", run.cpuUs())
                .number("tps", run.tps())
                .number("latency_ms", run.latencyMs())
                .number("stddev_ms", run.stddevMs())
                .number("elapsed_s", run.elapsedS())
                .whole("intervals", run.intervals())
                .whole("transactions", run.transactions())
                .whole("start_ms", run.startMs())
                .whole("version", run.version())
                .at(run.startMs());
    }

    private static List<String> finding(Finding finding, long timeMs) {
        Culprit culprit = finding.culprit();
        return new LineProtocol("findings")
                .tag("experiment", finding.experiment())
                .tag("id", finding.id())
                .tag("run", finding.run())
                .text("kind", finding.kind().label())
                .text("state", finding.state().label())
                .text("message", finding.message())
                .text("cause", finding.cause())
                .text("culprit", culprit == null ? null : culprit.who())
                .text("relation", culprit == null ? null : culprit.relation())
                .text("query_text", culprit == null ? null : culprit.query())
                .text("log", String.join(" | ", requireNonNullElse(finding.log(), List.of())))
                .text("variant", finding.variant())
                .number("from_s", finding.fromS())
                .number("to_s", finding.toS())
                // A field cannot be taken back, so 0 stands for "no single pause explains it".
                .whole("pause_ms", requireNonNullElse(finding.pauseMs(), 0L))
                .text("part_of", finding.partOf())
                .whole("count", finding.count())
                .number("period_s", finding.periodS())
                .number("lost_pct", finding.lostPct())
                .whole("start_ms", finding.timeMs())
                .whole("end_ms", requireNonNullElse(finding.endMs(), finding.timeMs()))
                .whole("version", finding.version())
                .at(timeMs);
    }
}
