package dev.pgtremor.cli.rendering;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Metric;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a comparison says beyond its sentence and its table, as short notes under headings. */
final class ComparisonNotes {
    private ComparisonNotes() {}

    static Map<String, List<String>> of(Comparison comparison) {
        Map<String, List<String>> notes = new LinkedHashMap<>();
        notes.put("Details", details(comparison));
        notes.putAll(new FigureNotes(comparison).byHeading());
        notes.put("Where the waiting moved", waits(comparison));
        notes.put(
                "Differences",
                comparison.differences().stream()
                        .map(difference ->
                                difference.name() + ": " + difference.baseline() + " -> " + difference.candidate())
                        .toList());
        notes.put(
                "Caveats",
                comparison.caveats().stream().map(Comparison.Caveat::message).toList());
        notes.values().removeIf(List::isEmpty);
        return notes;
    }

    private static List<String> details(Comparison comparison) {
        List<String> notes = new ArrayList<>();
        Set<String> varying = Parameters.varying(
                comparison.points().stream().map(Comparison.Point::parameters).toList());
        side(comparison, comparison.baseline(), Comparison.Point::baseline, varying)
                .ifPresent(notes::add);
        side(comparison, comparison.candidate(), Comparison.Point::candidate, varying)
                .ifPresent(notes::add);
        at(comparison.worst(), comparison)
                .ifPresent(
                        point -> notes.add("worst point: " + point.parameters().only(varying::contains) + ", "
                                + Figures.signedPct(point.changePct()) + " "
                                + comparison.metric().noun() + " ("
                                + Figures.signedPct(point.intervalPct().get(0)) + " to "
                                + Figures.signedPct(point.intervalPct().get(1)) + "), "
                                + point.verdict().label()));
        if (comparison.onset() != null) {
            notes.add("onset: from " + comparison.onset() + " on, every point is a regression");
        }
        boolean paired = comparison.design() == Comparison.Design.PAIRED;
        if (!comparison.points().isEmpty() && !paired) {
            notes.add("spread between runs: " + comparison.spread().label());
        }
        if (comparison.furtherRuns() != null) {
            notes.add("about "
                    + (paired
                            ? Figures.count(comparison.furtherRuns() / 2, "more block") + " "
                            : Figures.count(comparison.furtherRuns(), "more run") + ", shared between the sides, ")
                    + (comparison.baseline().cvPct() == null ? "would measure the noise" : "should settle it"));
        }
        return notes;
    }

    /** With several points, each has its own, since a queue that forms only past the knee is lost in their mean. */
    private static List<String> waits(Comparison comparison) {
        Set<String> varying = Parameters.varying(
                comparison.points().stream().map(Comparison.Point::parameters).toList());
        boolean byPoint = comparison.points().size() > 1;
        return Stream.concat(
                        comparison.points().stream()
                                .filter(point -> byPoint && !point.waits().isEmpty())
                                .map(point -> "at " + point.parameters().only(varying::contains) + ", of active time: "
                                        + point.describeWaits()),
                        comparison.waits().stream()
                                .filter(wait -> !byPoint || !wait.unit().equals("share"))
                                .map(ComparisonNotes::moved))
                .toList();
    }

    /** A side with one point has its figures there. With several, it has those of its best point, and no mean across them. */
    private static Optional<String> side(
            Comparison comparison,
            Comparison.Side side,
            Function<Comparison.Point, Comparison.Cell> cell,
            Set<String> varying) {
        if (side.runs() + side.failed() == 0) {
            return Optional.empty();
        }
        List<String> parts = new ArrayList<>(List.of(Figures.count(side.runs(), "run")));
        if (side.failed() > 0) {
            parts.add(side.failed() + " more failed");
        }
        if (comparison.points().size() == 1) {
            parts.addAll(figures(comparison, side));
        }
        Metric metric = comparison.metric();
        at(side.peak(), comparison)
                .ifPresent(peak -> parts.add((metric == Metric.TPS ? "peak" : "lowest " + metric.noun())
                        + (comparison.unpairedPoints() > 0 ? " of the compared points" : "") + " at "
                        + peak.parameters().only(varying::contains) + " with "
                        + Figures.rounded(cell.apply(peak).value()) + " " + metric.unit()));
        return Optional.of(side.name() + ": " + String.join(", ", parts));
    }

    private static List<String> figures(Comparison comparison, Comparison.Side side) {
        List<String> parts = new ArrayList<>();
        if (side.tps() != null) {
            parts.add(Figures.rounded(side.tps()) + " tps");
        }
        if (side.latencyMs() != null) {
            parts.add("latency " + Figures.rounded(side.latencyMs()) + " ms"
                    + (side.stddevMs() == null ? "" : " (stddev " + Figures.rounded(side.stddevMs()) + ")"));
        }
        // A paired side's own spread is the machine's, which the blocks cancel.
        if (side.cvPct() != null && comparison.design() != Comparison.Design.PAIRED) {
            parts.add("CV of " + comparison.metric().noun() + " " + Figures.fixed(side.cvPct(), 1) + "%");
        }
        return parts;
    }

    private static Optional<Comparison.Point> at(@Nullable Parameters parameters, Comparison comparison) {
        return comparison.points().stream()
                .filter(point -> point.parameters().equals(parameters))
                .findFirst();
    }

    private static String moved(Comparison.Wait wait) {
        String change = wait.changePct() == null ? "" : " (" + Figures.signedPct(wait.changePct()) + ")";
        return wait.name() + ": "
                + (wait.unit().equals("share")
                        ? Figures.fixed(100 * wait.baseline(), 1) + "% -> " + Figures.fixed(100 * wait.candidate(), 1)
                                + "% of active time"
                        : Figures.rounded(wait.baseline()) + " -> " + Figures.rounded(wait.candidate())
                                + " blocks per acquisition")
                + change;
    }
}
