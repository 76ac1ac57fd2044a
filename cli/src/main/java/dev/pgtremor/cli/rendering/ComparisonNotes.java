package dev.pgtremor.cli.rendering;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Comparison;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What a comparison says beyond its sentence and its table, as short notes under headings. */
final class ComparisonNotes {
    private ComparisonNotes() {}

    static Map<String, List<String>> of(Comparison comparison) {
        Map<String, List<String>> notes = new LinkedHashMap<>();
        notes.put("Details", details(comparison));
        notes.put("Costs per transaction", FigureNotes.costs(comparison));
        notes.put("Statements, in µs", FigureNotes.statements(comparison));
        notes.put("Functions, in µs of their own per transaction", FigureNotes.functions(comparison));
        notes.put(
                "Where the waiting moved",
                comparison.waits().stream().map(ComparisonNotes::moved).toList());
        notes.put("Waits by point", waitsByPoint(comparison));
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
        Stream.of(comparison.baseline(), comparison.candidate())
                .filter(side -> side.runs() + side.failed() > 0)
                .forEach(side -> notes.add(side(side, varying)));
        comparison.points().stream()
                .filter(point -> point.parameters().equals(comparison.worst()))
                .forEach(point -> notes.add("worst point: " + point.parameters().only(varying::contains) + ", "
                        + Figures.signedPct(point.changePct()) + " ("
                        + Figures.signedPct(point.intervalPct().get(0)) + " to "
                        + Figures.signedPct(point.intervalPct().get(1)) + ")"));
        if (comparison.onset() != null) {
            notes.add("onset: from " + comparison.onset() + " on, every point is surely worse");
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

    private static List<String> waitsByPoint(Comparison comparison) {
        Set<String> varying = Parameters.varying(
                comparison.points().stream().map(Comparison.Point::parameters).toList());
        return comparison.points().stream()
                .filter(point ->
                        comparison.points().size() > 1 && !point.waits().isEmpty())
                .map(point -> point.parameters().only(varying::contains) + ": " + point.describeWaits())
                .toList();
    }

    private static String side(Comparison.Side side, Set<String> varying) {
        List<String> parts = new ArrayList<>(List.of(Figures.count(side.runs(), "run")));
        if (side.failed() > 0) {
            parts.add(side.failed() + " more failed");
        }
        if (side.tps() != null) {
            parts.add(Figures.rounded(side.tps()) + " tps");
        }
        if (side.cvPct() != null) {
            parts.add("CV " + Figures.fixed(side.cvPct(), 1) + "%");
        }
        if (side.latencyMs() != null) {
            parts.add("latency " + Figures.rounded(side.latencyMs()) + " ms"
                    + (side.stddevMs() == null ? "" : " (stddev " + Figures.rounded(side.stddevMs()) + ")"));
        }
        if (side.peak() != null) {
            parts.add("peak at " + side.peak().only(varying::contains));
        }
        return side.name() + ": " + String.join(", ", parts);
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
