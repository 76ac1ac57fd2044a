package dev.pgtremor.dashboards;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Some figures over a run's time, in bounded space. Thinning keeps the extremes at their own height and width, and
 * replaces the rows between two of them by their mean.
 */
final class Trace {
    /** Finer than any screen. */
    static final int FINEST = 1000;

    private static final int MOST_ROWS = 8 * FINEST;

    /** More digits of a mean would not show, and would fill the document. */
    private static final MathContext MEAN_DIGITS = new MathContext(5);

    /** What it means when a row lacks a figure. */
    enum Missing {
        UNKNOWN,
        ZERO
    }

    /**
     * The figures of the time from {@code from} to {@code at}.
     *
     * @param at in any unit, as long as it grows
     * @param omitted by figure, the sum of the rows that were left out just before this one
     */
    private record Row(double from, double at, Map<String, Double> figures, Map<String, Sum> omitted) {}

    /** A figure summed over time. */
    private record Sum(double area, double time) {
        Sum plus(Sum other) {
            return new Sum(area + other.area, time + other.time);
        }
    }

    /** A stretch whose own extremes are kept, however much larger those beside it are. */
    record Stretch(double from, double to) {}

    /**
     * What the front end gets: the times, and a column of the same length for each figure.
     *
     * @param from where each row begins; null unless rows were left out, for then each begins where the one before ends
     * @param between the mean of the rows that were left out just before each row
     */
    record Columns(
            List<Double> t,
            Map<String, List<@Nullable Double>> columns,
            @Nullable List<Double> from,
            @Nullable Map<String, List<@Nullable Double>> between) {
        Columns(List<Double> t, Map<String, List<@Nullable Double>> columns) {
            this(t, columns, null, null);
        }
    }

    private final List<String> watched;
    private final Missing missing;
    private final Supplier<Collection<Stretch>> pinned;
    private List<Row> rows = new ArrayList<>();
    private int thinAt = MOST_ROWS;

    /** Keeps the highest and the lowest of each watched figure, and in a pinned stretch also the highest of every other. */
    Trace(List<String> watched, Missing missing, Supplier<Collection<Stretch>> pinned) {
        this.watched = watched;
        this.missing = missing;
        this.pinned = pinned;
    }

    void add(double at, Map<String, Double> figures) {
        double from = rows.isEmpty() ? at : rows.get(rows.size() - 1).at();
        if (!rows.isEmpty() && at <= from) {
            return;
        }
        rows.add(new Row(from, at, figures, Map.of()));
        if (rows.size() >= thinAt) {
            rows = thinned(FINEST);
            thinAt = Math.max(MOST_ROWS, 2 * rows.size());
        }
    }

    Columns columns(int buckets, DoubleUnaryOperator toSeconds) {
        List<Row> kept = rows.size() > 2 * buckets ? thinned(buckets) : rows;
        DoubleUnaryOperator seconds = at -> Math.rint(toSeconds.applyAsDouble(at) * 1000) / 1000;
        List<Double> t =
                kept.stream().map(row -> seconds.applyAsDouble(row.at())).toList();
        Map<String, List<@Nullable Double>> columns =
                asColumns(kept.stream().map(Row::figures).toList());
        if (kept.stream().allMatch(row -> row.omitted().isEmpty())) {
            return new Columns(t, columns);
        }
        return new Columns(
                t,
                columns,
                kept.stream().map(row -> seconds.applyAsDouble(row.from())).toList(),
                asColumns(IntStream.range(0, kept.size())
                        .mapToObj(i -> means(kept.get(i), kept.get(Math.max(0, i - 1))))
                        .toList()));
    }

    private Map<String, Double> means(Row row, Row before) {
        Map<String, Double> means = new HashMap<>();
        row.omitted().forEach((name, sum) -> {
            double mean = sum.area() / (missing == Missing.ZERO ? row.from() - before.at() : sum.time());
            if (Double.isFinite(mean)) {
                means.put(name, new BigDecimal(mean, MEAN_DIGITS).doubleValue());
            }
        });
        return means;
    }

    private static Map<String, List<@Nullable Double>> asColumns(List<Map<String, Double>> rows) {
        Map<String, List<@Nullable Double>> columns = new TreeMap<>();
        rows.forEach(row -> row.keySet().forEach(name -> columns.computeIfAbsent(name, absent -> new ArrayList<>())));
        rows.forEach(row -> columns.forEach((name, column) -> column.add(row.get(name))));
        return columns;
    }

    private List<Row> thinned(int buckets) {
        double[] times = rows.stream().mapToDouble(Row::at).toArray();
        double width = (times[times.length - 1] - times[0]) / buckets;
        BitSet kept = new BitSet();
        kept.set(0);
        kept.set(times.length - 1);
        for (int i = 0; i < buckets; i++) {
            keepExtremes(firstAfter(times, times[0] + i * width), firstAfter(times, times[0] + (i + 1) * width), kept);
        }
        for (Stretch stretch : pinned.get()) {
            int from = firstAfter(times, stretch.from());
            int to = firstAfter(times, stretch.to());
            keepExtremes(from, to, kept);
            Set<String> others = new HashSet<>();
            IntStream.range(from, to)
                    .forEach(i -> others.addAll(rows.get(i).figures().keySet()));
            watched.forEach(others::remove);
            others.forEach(name -> kept.set(extreme(from, to, name, 1)));
        }
        return only(kept);
    }

    private List<Row> only(BitSet kept) {
        List<Row> left = new ArrayList<>();
        Map<String, Sum> omitted = new HashMap<>();
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            row.omitted().forEach((name, sum) -> omitted.merge(name, sum, Sum::plus));
            if (kept.get(i)) {
                left.add(new Row(row.from(), row.at(), row.figures(), Map.copyOf(omitted)));
                omitted.clear();
            } else {
                double time = row.at() - row.from();
                row.figures().forEach((name, value) -> omitted.merge(name, new Sum(value * time, time), Sum::plus));
            }
        }
        return left;
    }

    private void keepExtremes(int from, int to, BitSet kept) {
        if (from < to) {
            for (String name : watched) {
                kept.set(extreme(from, to, name, -1));
                kept.set(extreme(from, to, name, 1));
            }
        }
    }

    /** The row with the highest figure if the sign is 1, and with the lowest if it is -1. */
    private int extreme(int from, int to, String name, int sign) {
        int best = from;
        for (int i = from + 1; i < to; i++) {
            best = sign * figure(i, name) > sign * figure(best, name) ? i : best;
        }
        return best;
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
