package dev.pgtremor.cli.rendering;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Figure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A verdict's costs, statements and functions as notes. The JSON has those too that did not surely change.
 *
 * <p>With several points they are given in percent, since a mean of microseconds across client counts is true of none.
 */
record FigureNotes(Comparison comparison) {
    private static final int MOST_FUNCTIONS = 8;
    private static final double LEAST_STATEMENT_US = 2;
    private static final int SHORTEST_NAME = 24;

    /** What is left of a line of mail by a note's dash, and by spelling out a plus-minus sign. */
    private static final int LINE = 68;

    /** The notes by their headings. A list may be empty. */
    Map<String, List<String>> byHeading() {
        String over = ", change over the " + comparison.points().size() + " points";
        Map<String, List<String>> notes = new LinkedHashMap<>();
        notes.put("Costs per transaction" + (relative() ? over : ""), costs());
        notes.put(relative() ? "Statements' latency" + over : "Statements, in µs", statements());
        notes.put(
                relative()
                        ? "Functions' own time per transaction" + over
                        : "Functions, in µs of their own per transaction",
                functions());
        return notes;
    }

    private boolean relative() {
        return comparison.points().size() > 1;
    }

    /** All parts if any is sure, since they add up; and the work that is sure. */
    private List<String> costs() {
        boolean withParts = comparison.costs().stream().anyMatch(cost -> cost.part() && cost.sure());
        List<String> notes = new ArrayList<>(comparison.costs().stream()
                .filter(cost -> cost.part() ? withParts : cost.sure())
                .map(cost -> cost.name() + ": " + change(cost))
                .toList());
        if (withParts && !relative()) {
            notes.add(
                    "these are weighted arithmetic means, so that the parts add up; without a rate limit, their sum is"
                            + " about clients / tps, which can exceed the tool's own latency");
        }
        return notes;
    }

    /** Without the commands that take no time, such as most of pgbench's own. Each is cut so that it stays on one line. */
    private List<String> statements() {
        return comparison.statements().stream()
                .filter(statement -> Math.max(statement.baseline(), statement.candidate()) >= LEAST_STATEMENT_US)
                .map(statement -> {
                    String figures = "  " + change(statement);
                    return Figures.shortened(statement.name(), Math.max(SHORTEST_NAME, LINE - figures.length()))
                            + figures;
                })
                .toList();
    }

    private List<String> functions() {
        List<String> sure = comparison.functions().stream()
                .filter(Figure::sure)
                .limit(MOST_FUNCTIONS)
                .map(function -> function.name() + ": " + change(function))
                .toList();
        return sure.isEmpty() && !comparison.functions().isEmpty() ? List.of("none has surely changed") : sure;
    }

    /** Such as "21.3 -> 23 (+1.7 ± 0.42, sure)", or "+8.0% (+6.0% to +10.0%, sure)". */
    private String change(Figure figure) {
        List<String> remarks = new ArrayList<>(relative() ? inPercent(figure) : List.of(inUnits(figure)));
        if (figure.sure()) {
            remarks.add("sure");
        }
        if (figure.presence() != null) {
            remarks.add(
                    figure.presence() == Figure.Presence.INLINED
                            ? "probably moved by inlining"
                            : figure.presence().label());
        }
        String lead = !relative()
                ? amount(figure.baseline()) + " -> " + amount(figure.candidate())
                : figure.changePct() != null
                        ? Figures.signedPct(figure.changePct())
                        : Figures.thousandths(figure.change()) == 0
                                ? "unchanged"
                                : figure.change() > 0 ? "rose" : "fell";
        return lead + (remarks.isEmpty() ? "" : " (" + String.join(", ", remarks) + ")");
    }

    private static String inUnits(Figure figure) {
        List<Double> interval = figure.interval();
        return (Figures.thousandths(figure.change()) < 0 ? "-" : "+")
                + amount(Math.abs(figure.change()))
                + (interval == null ? "" : " ± " + amount(interval.get(1) - figure.change()));
    }

    /** A part's own percentage does not show its weight, so it is also given as one of the whole. */
    private List<String> inPercent(Figure figure) {
        List<String> remarks = new ArrayList<>();
        List<Double> interval = figure.intervalPct();
        // With few runs the ratio's interval can hold zero although the difference, which is what is tested, is sure.
        if (interval != null && !(figure.sure() && interval.get(0) < 0 && interval.get(1) > 0)) {
            remarks.add(Figures.signedPct(interval.get(0)) + " to " + Figures.signedPct(interval.get(1)));
        }
        if (figure.part()) {
            double whole = comparison.costs().stream()
                    .filter(Figure::part)
                    .mapToDouble(Figure::baseline)
                    .sum();
            remarks.add(Figures.signedPct(100 * figure.change() / whole) + " of latency");
        }
        return remarks;
    }

    private static String amount(double value) {
        return Figures.rounded(Figures.thousandths(value));
    }
}
