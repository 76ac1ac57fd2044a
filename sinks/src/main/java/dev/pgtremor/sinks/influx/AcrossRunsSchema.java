package dev.pgtremor.sinks.influx;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Figure;
import dev.pgtremor.core.results.SeriesSnapshot;
import dev.pgtremor.core.results.SeriesSummary;
import dev.pgtremor.core.results.VerdictSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The points of series and verdicts. An update may overwrite them at the same time, where InfluxDB merges the fields. So
 * every field is written each time: 0 where a figure is unknown, and {@code current = false} for what no longer holds.
 */
final class AcrossRunsSchema {
    /** A verdict has at most twelve wait events, and twelve locks; the job has only the former. */
    private static final int WAIT_SLOTS = 12;

    private AcrossRunsSchema() {}

    static List<String> points(SeriesSnapshot snapshot) {
        SeriesSummary series = snapshot.series();
        return new LineProtocol("series")
                .tag("experiment", snapshot.experiment())
                .tag("id", snapshot.id())
                .tag("variant", series.variant())
                .flag("current", snapshot.current())
                .text("revision", series.revision())
                .text("parameters", series.parameters().toString())
                .text("series_name", name(series.variant(), series.revision(), series.parameters()))
                .text(
                        "workload",
                        "[" + series.parameters().only(name -> !name.equals("clients") && !name.equals("threads"))
                                + "]")
                .number("clients", series.parameters().number("clients"))
                .whole("runs", (long) series.runs())
                .whole("failed", (long) series.failed())
                .number("mean_tps", orZero(series.meanTps()))
                .number("geomean_tps", series.geomeanTps())
                .number("cv_pct", orZero(series.cvPct()))
                .number("latency_ms", orZero(series.latencyMs()))
                .number("stddev_ms", orZero(series.stddevMs()))
                .whole("version", snapshot.version())
                .at(snapshot.timeMs());
    }

    static List<String> points(VerdictSnapshot snapshot) {
        Comparison comparison = snapshot.comparison();
        List<Double> interval = requireNonNullElse(comparison.intervalPct(), List.of(0.0, 0.0));
        List<String> lines = new ArrayList<>(begin("verdicts", snapshot)
                .flag("current", snapshot.current())
                .text("verdict", comparison.verdict().label())
                .text("experiment_name", snapshot.experiment())
                .text("message", comparison.message())
                .text("explanation", comparison.explanation())
                .text("baseline", comparison.baseline().name())
                .text("metric", comparison.metric().label())
                .text("design", comparison.design().label())
                .whole("blocks", (long) requireNonNullElse(comparison.blocks(), 0))
                .text("spread", comparison.spread().label())
                .text(
                        "caveats",
                        comparison.caveats().stream()
                                .map(Comparison.Caveat::message)
                                .collect(joining(". ")))
                .number("change_pct", orZero(comparison.changePct()))
                .number("low_pct", interval.get(0))
                .number("high_pct", interval.get(1))
                .number("evidence", comparison.evidence())
                .whole("points", (long) comparison.points().size())
                .whole("baseline_runs", (long) comparison.baseline().runs())
                .whole("candidate_runs", (long) comparison.candidate().runs())
                .whole("baseline_failed", (long) comparison.baseline().failed())
                .whole("candidate_failed", (long) comparison.candidate().failed())
                .whole("version", snapshot.version())
                .at(snapshot.timeMs()));
        Set<String> varying = Parameters.varying(
                comparison.points().stream().map(Comparison.Point::parameters).toList());
        lines.addAll(slots(
                "points",
                snapshot,
                snapshot.slots(),
                comparison.points(),
                (line, point) -> line.text(
                                "point",
                                point.parameters()
                                        .only(name ->
                                                varying.isEmpty() ? name.equals("clients") : varying.contains(name))
                                        .toString())
                        .text("verdict", point.verdict().label())
                        .text("waits", point.describeWaits())
                        .number("clients", orZero(point.parameters().number("clients")))
                        .number("baseline", point.baseline().value())
                        .number("candidate", point.candidate().value())
                        .number("change_pct", point.changePct())
                        .number("low_pct", point.intervalPct().get(0))
                        .number("high_pct", point.intervalPct().get(1))));
        lines.addAll(slots(
                "wait_shifts",
                snapshot,
                WAIT_SLOTS,
                comparison.waits(),
                (line, wait) -> line.text("event", wait.name())
                        .number("baseline", wait.baseline())
                        .number("candidate", wait.candidate())));
        lines.addAll(figures(snapshot));
        return lines;
    }

    /** The costs, statements and functions share one measurement, and its field "list" tells them apart. */
    private static List<String> figures(VerdictSnapshot snapshot) {
        Comparison comparison = snapshot.comparison();
        List<Map.Entry<String, Figure>> all = new ArrayList<>();
        comparison.costs().forEach(cost -> all.add(Map.entry("costs", cost)));
        comparison.statements().forEach(statement -> all.add(Map.entry("statements", statement)));
        comparison.functions().forEach(function -> all.add(Map.entry("functions", function)));
        return slots("figures", snapshot, snapshot.figureSlots(), all, (line, listed) -> {
            Figure figure = listed.getValue();
            List<Double> interval = requireNonNullElse(figure.interval(), List.of(0.0, 0.0));
            return line.text("list", listed.getKey())
                    .text("figure", figure.name())
                    .text("unit", figure.unit())
                    .text(
                            "presence",
                            figure.presence() == null ? null : figure.presence().label())
                    .flag("part", figure.part())
                    .flag("sure", figure.sure())
                    .number("baseline", figure.baseline())
                    .number("candidate", figure.candidate())
                    .number("change", figure.change())
                    .number("low", interval.get(0))
                    .number("high", interval.get(1))
                    .number("change_pct", orZero(figure.changePct()));
        });
    }

    /** What a dashboard offers to choose a series by, and finds its runs by. */
    static String name(String variant, @Nullable String revision, Parameters workload) {
        return (variant + (revision == null ? "" : "@" + revision) + " " + workload).strip();
    }

    /** Which point stands in a slot can change, so the slot is the tag. */
    private static <T> List<String> slots(
            String measurement,
            VerdictSnapshot snapshot,
            int slots,
            List<T> items,
            BiFunction<LineProtocol, T, LineProtocol> fields) {
        return IntStream.range(0, slots)
                .boxed()
                .flatMap(slot -> {
                    LineProtocol line = begin(measurement, snapshot)
                            .tag("slot", String.format(Locale.ROOT, "%04d", slot))
                            .flag("current", snapshot.current() && slot < items.size());
                    return (slot < items.size() ? fields.apply(line, items.get(slot)) : line)
                            .at(snapshot.timeMs()).stream();
                })
                .toList();
    }

    private static LineProtocol begin(String measurement, VerdictSnapshot snapshot) {
        return new LineProtocol(measurement)
                .tag("experiment", snapshot.experiment())
                .tag("id", snapshot.id())
                .tag("variant", snapshot.comparison().candidate().name());
    }

    private static double orZero(@Nullable Double figure) {
        return requireNonNullElse(figure, 0.0);
    }
}
