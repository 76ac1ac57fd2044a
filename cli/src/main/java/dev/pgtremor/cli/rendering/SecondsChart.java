package dev.pgtremor.cli.rendering;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.results.Finding;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A figure over a run's seconds, as bars of text that start at zero. Where a column covers several intervals, its bar is
 * solid up to the lowest of them and shaded up to the highest, so that neither a dip nor a peak is averaged away.
 */
final class SecondsChart {
    /** With the axis and an indent, the chart fits into 80 columns. */
    private static final int MOST_COLUMNS = 64;

    private static final int WIDEST_BAR = 4;
    private static final int ROWS = 5;
    private static final String EIGHTHS = " ▁▂▃▄▅▆▇█";

    /** Reports jitter a little, so an interval's edge counts for a column only if it reaches this far into it. */
    private static final double OVERLAP_PERIODS = 0.25;

    private final double startS;
    private final double endS;
    private final double periodS;
    private final int periodsPerColumn;
    private final DoubleSummaryStatistics[] columns;

    private SecondsChart(List<Interval> intervals) {
        startS = intervals.stream().mapToDouble(Interval::fromS).min().orElseThrow();
        endS = intervals.stream().mapToDouble(Interval::toS).max().orElseThrow();
        periodS = intervals.stream().mapToDouble(Interval::spanS).sorted().toArray()[(intervals.size() - 1) / 2];
        double periods = Math.max(1, Math.ceil((endS - startS) / periodS - OVERLAP_PERIODS));
        periodsPerColumn = (int) Math.ceil(periods / MOST_COLUMNS);
        columns = Stream.generate(DoubleSummaryStatistics::new)
                .limit(Math.min(MOST_COLUMNS, (long) Math.ceil(periods / periodsPerColumn)))
                .toArray(DoubleSummaryStatistics[]::new);
    }

    /** No lines where no interval has the figure. Findings are marked under the stretch that they cover. */
    static List<String> lines(
            List<Interval> progress, Function<Interval, @Nullable Double> figure, List<Finding> findings) {
        List<Interval> intervals =
                progress.stream().filter(one -> one.spanS() > 0).toList();
        if (intervals.stream().allMatch(one -> figure.apply(one) == null)) {
            return List.of();
        }
        SecondsChart chart = new SecondsChart(intervals);
        for (Interval interval : intervals) {
            Double value = figure.apply(interval);
            if (value != null && Double.isFinite(value)) {
                chart.columnsOf(interval.fromS(), interval.toS()).forEach(i -> chart.columns[i].accept(value));
            }
        }
        return chart.draw(findings);
    }

    private IntStream columnsOf(double fromS, double toS) {
        double margin = Math.min(OVERLAP_PERIODS * periodS, (toS - fromS) / 2);
        return IntStream.rangeClosed(columnAt(fromS + margin), columnAt(toS - margin));
    }

    private int columnAt(double timeS) {
        return (int) Math.max(0, Math.min(columns.length - 1, (timeS - startS) / (periodS * periodsPerColumn)));
    }

    private List<String> draw(List<Finding> findings) {
        double top = Math.max(
                0,
                Stream.of(columns)
                        .mapToDouble(DoubleSummaryStatistics::getMax)
                        .max()
                        .orElseThrow());
        String label = Figures.rounded(top);
        String margin = " ".repeat(label.length());
        List<String> lines = new ArrayList<>();
        for (int row = ROWS - 1; row >= 0; row--) {
            int level = row;
            lines.add((row == ROWS - 1 ? label + " ┤" : margin + " │") + across(i -> cell(columns[i], top, level)));
        }
        String axis = across(i -> '─');
        lines.add(margin.substring(1) + "0 └" + axis);
        Set<Integer> marked = new HashSet<>();
        for (Finding finding : findings) {
            // One about the whole run would only hide the others.
            if (finding.fromS() != null
                    && finding.toS() != null
                    && finding.toS() - finding.fromS() < endS - startS - periodS / 2) {
                columnsOf(finding.fromS(), finding.toS()).forEach(marked::add);
            }
        }
        if (!marked.isEmpty()) {
            lines.add(margin + "  " + across(i -> marked.contains(i) ? '^' : ' '));
        }
        String from = Figures.rounded(startS);
        String to = Figures.rounded(endS) + " s";
        lines.add(margin + "  " + from + " ".repeat(Math.max(1, axis.length() - from.length() - to.length())) + to);
        if (periodsPerColumn > 1) {
            lines.add(margin + "  a column is " + Figures.rounded(periodS * periodsPerColumn)
                    + " s: solid to its lowest, shaded to its highest");
        }
        return lines.stream().map(String::stripTrailing).toList();
    }

    private String across(IntFunction<Character> cell) {
        int width = Math.min(WIDEST_BAR, MOST_COLUMNS / columns.length);
        return IntStream.range(0, columns.length)
                .mapToObj(i -> String.valueOf(cell.apply(i)).repeat(width))
                .collect(joining());
    }

    private static char cell(DoubleSummaryStatistics column, double top, int row) {
        if (column.getCount() == 0 || top == 0) {
            return ' ';
        }
        int low = eighths(column.getMin(), top, row);
        return low < 4 && eighths(column.getMax(), top, row) >= low + 4 ? '░' : EIGHTHS.charAt(low);
    }

    /** How much of a row a bar fills. Anything above zero shows, so that only a standstill leaves a gap. */
    private static int eighths(double value, double top, int row) {
        long height = Math.max(value > 0 ? 1 : 0, Math.round(value / top * ROWS * 8));
        return (int) Math.max(0, Math.min(8, height - 8L * row));
    }
}
