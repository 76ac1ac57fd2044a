package dev.pgtremor.core.stats;

import java.util.Arrays;
import java.util.Collection;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * The size, mean and variance of some values, the same whatever their order. With one value the variance is 0. This is
 * also the one home of medians, median absolute deviations and running sums.
 */
public record Sample(int size, double mean, double variance) {
    /** Turns a median absolute deviation (MAD) into the standard deviation of a normal distribution. */
    public static final double MAD_TO_SIGMA = 1.4826;

    /** Running sums of weighted values. The mean and the population's standard deviation are NaN until there is one. */
    public record Sums(double weight, double sum, double squares) {
        public static final Sums EMPTY = new Sums(0, 0, 0);

        /** Adds a group of {@code count} values that have this mean and standard deviation. */
        public Sums plus(double count, double mean, double stddev) {
            return new Sums(weight + count, sum + count * mean, squares + count * (stddev * stddev + mean * mean));
        }

        public double mean() {
            return sum / weight;
        }

        public double stddev() {
            return Math.sqrt(Math.max(0, squares / weight - mean() * mean()));
        }
    }

    public static Sample of(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        double mean = DoubleStream.of(sorted).sum() / Math.max(1, sorted.length);
        DoubleStream squares = DoubleStream.of(sorted).map(value -> (value - mean) * (value - mean));
        return new Sample(sorted.length, mean, squares.sum() / Math.max(1, sorted.length - 1));
    }

    /** Of the logarithms of those figures that are known and positive. */
    public static <T> Sample ofLogs(Collection<T> items, Function<T, @Nullable Double> figure) {
        return of(known(items, figure).filter(value -> value > 0).map(StrictMath::log));
    }

    public static <T> DoubleStream known(Collection<T> items, Function<T, @Nullable Double> figure) {
        return items.stream().map(figure).filter(Objects::nonNull).mapToDouble(Double::doubleValue);
    }

    public static double median(DoubleStream values) {
        double[] sorted = values.toArray();
        Arrays.sort(sorted);
        return medianOfSorted(sorted, sorted.length);
    }

    /** The median of one figure of some items. */
    public static <T> double median(Collection<T> items, ToDoubleFunction<T> figure) {
        double[] sorted = new double[items.size()];
        int count = 0;
        for (T item : items) {
            sorted[count++] = figure.applyAsDouble(item);
        }
        Arrays.sort(sorted);
        return medianOfSorted(sorted, count);
    }

    /** The median of the first {@code count} values, which are in ascending order. */
    public static double medianOfSorted(double[] sorted, int count) {
        return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    }

    /** Of an even number of values it takes the higher middle one, so it is always a value that occurred. */
    public static double upperMedian(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted[sorted.length / 2];
    }

    /** The standard deviation as estimated from the MAD, which outliers do not move. */
    public static double robustStddev(double[] values) {
        double median = median(DoubleStream.of(values));
        return MAD_TO_SIGMA * median(DoubleStream.of(values).map(value -> Math.abs(value - median)));
    }

    public int degreesOfFreedom() {
        return Math.max(0, size - 1);
    }

    /** @deprecated use {@link #degreesOfFreedom} */
    @Deprecated
    @SuppressWarnings("InlineMeSuggester")
    public int freedom() {
        return degreesOfFreedom();
    }

    public double stddev() {
        return Math.sqrt(variance);
    }

    public @Nullable Double meanOrNull() {
        return size == 0 ? null : mean;
    }

    /** For a sample of logarithms. */
    public @Nullable Double geometricMean() {
        return size == 0 ? null : StrictMath.exp(mean);
    }

    public @Nullable Double cvPct() {
        return size < 2 || mean == 0 ? null : 100 * stddev() / mean;
    }
}
