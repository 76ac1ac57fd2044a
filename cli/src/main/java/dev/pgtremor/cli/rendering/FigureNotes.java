package dev.pgtremor.cli.rendering;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Figure;
import java.util.ArrayList;
import java.util.List;

/** A verdict's costs, statements and functions as notes. The JSON has those too that did not surely change. */
final class FigureNotes {
    private static final int MOST_FUNCTIONS = 8;
    private static final double LEAST_STATEMENT_US = 2;
    private static final int SHORTEST_NAME = 24;

    /** What a note's dash leaves of a line of mail. */
    private static final int LINE = 70;

    private FigureNotes() {}

    /** All parts if any is sure, since they add up; and the work that is sure. */
    static List<String> costs(Comparison comparison) {
        boolean withParts = comparison.costs().stream().anyMatch(cost -> cost.part() && cost.sure());
        return comparison.costs().stream()
                .filter(cost -> cost.part() ? withParts : cost.sure())
                .map(cost -> cost.name() + ": " + change(cost))
                .toList();
    }

    /** Without the commands that take no time, such as most of pgbench's own. Each is cut so that it stays on one line. */
    static List<String> statements(Comparison comparison) {
        return comparison.statements().stream()
                .filter(statement -> Math.max(statement.baseline(), statement.candidate()) >= LEAST_STATEMENT_US)
                .map(statement -> {
                    String figures = "  " + change(statement);
                    return Figures.shortened(statement.name(), Math.max(SHORTEST_NAME, LINE - figures.length()))
                            + figures;
                })
                .toList();
    }

    static List<String> functions(Comparison comparison) {
        List<String> sure = comparison.functions().stream()
                .filter(Figure::sure)
                .limit(MOST_FUNCTIONS)
                .map(function -> function.name() + ": " + change(function))
                .toList();
        return sure.isEmpty() && !comparison.functions().isEmpty() ? List.of("none has surely changed") : sure;
    }

    /** Such as "21.3 -> 23 (+1.7 ± 0.42, sure)". */
    private static String change(Figure figure) {
        List<String> remarks = new ArrayList<>();
        List<Double> interval = figure.interval();
        remarks.add((Figures.thousandths(figure.change()) < 0 ? "-" : "+")
                + amount(Math.abs(figure.change()))
                + (interval == null ? "" : " ± " + amount(interval.get(1) - figure.change())));
        if (figure.sure()) {
            remarks.add("sure");
        }
        if (figure.presence() != null) {
            remarks.add(
                    figure.presence() == Figure.Presence.INLINED
                            ? "probably moved by inlining"
                            : figure.presence().label());
        }
        return amount(figure.baseline()) + " -> " + amount(figure.candidate()) + " (" + String.join(", ", remarks)
                + ")";
    }

    private static String amount(double value) {
        return Figures.rounded(Figures.thousandths(value));
    }
}
