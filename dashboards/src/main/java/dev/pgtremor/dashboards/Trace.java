package dev.pgtremor.dashboards;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Some figures over a run's time, in bounded space. Thinning keeps the extremes, and never averages them away. */
final class Trace {
    /** Finer than any screen. */
    static final int FINEST = 1000;

    private static final int MOST_ROWS = 8 * FINEST;

    /**
     * The figures of one moment.
     *
     * @param at in any unit, as long as it grows
     */
    private record Row(double at, Map<String, Double> figures) {}

    /** A stretch whose own extremes are kept, however much larger those beside it are. */
    record Stretch(double from, double to) {}

    /** What the front end gets: the times, and a column of the same length for each figure. */
    record Columns(List<Double> t, Map<String, List<@Nullable Double>> columns) {}

    private final List<String> watched;
    private final Supplier<Collection<Stretch>> pinned;
    private List<Row> rows = new ArrayList<>();
    private int thinAt = MOST_ROWS;

    /** Keeps the highest and the lowest of each watched figure. */
    Trace(List<String> watched, Supplier<Collection<Stretch>> pinned) {
        this.watched = watched;
        this.pinned = pinned;
    }

    void add(double at, Map<String, Double> figures) {
        if (!rows.isEmpty() && at <= rows.get(rows.size() - 1).at()) {
            return;
        }
        rows.add(new Row(at, figures));
        if (rows.size() >= thinAt) {
            rows = thinned(FINEST);
            thinAt = Math.max(MOST_ROWS, 2 * rows.size());
        }
    }

    Columns columns(int buckets, DoubleUnaryOperator toSeconds) {
        List<Row> kept = rows.size() > 2 * buckets ? thinned(buckets) : rows;
        Map<String, List<@Nullable Double>> columns = new TreeMap<>();
        kept.forEach(row ->
                row.figures().keySet().forEach(name -> columns.computeIfAbsent(name, absent -> new ArrayList<>())));
        kept.forEach(row ->
                columns.forEach((name, column) -> column.add(row.figures().get(name))));
        return new Columns(
                kept.stream()
                        .map(row -> Math.rint(toSeconds.applyAsDouble(row.at()) * 1000) / 1000)
                        .toList(),
                columns);
    }

    private List<Row> thinned(int buckets) {
        double[] times = rows.stream().mapToDouble(Row::at).toArray();
        double width = (times[times.length - 1] - times[0]) / buckets;
        BitSet kept = new BitSet();
        kept.set(0);
        kept.set(times.length - 1);
        IntStream.range(0, buckets)
                .forEach(i -> keepExtremes(times, new Stretch(times[0] + i * width, times[0] + (i + 1) * width), kept));
        pinned.get().forEach(stretch -> keepExtremes(times, stretch, kept));
        return kept.stream().mapToObj(rows::get).collect(Collectors.toCollection(ArrayList::new));
    }

    private void keepExtremes(double[] times, Stretch stretch, BitSet kept) {
        int from = firstAfter(times, stretch.from());
        int to = firstAfter(times, stretch.to());
        for (String name : watched) {
            int lowest = from;
            int highest = from;
            for (int i = from + 1; i < to; i++) {
                lowest = figure(i, name) < figure(lowest, name) ? i : lowest;
                highest = figure(i, name) > figure(highest, name) ? i : highest;
            }
            if (from < to) {
                kept.set(lowest);
                kept.set(highest);
            }
        }
    }

    private double figure(int row, String name) {
        Double value = rows.get(row).figures().get(name);
        return value == null ? 0 : value;
    }

    private static int firstAfter(double[] times, double time) {
        int found = Arrays.binarySearch(times, time);
        return found >= 0 ? found + 1 : -found - 1;
    }
}
