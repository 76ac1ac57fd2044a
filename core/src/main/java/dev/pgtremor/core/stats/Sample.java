package dev.pgtremor.core.stats;

import java.util.Collection;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** The size, mean and variance of some values, the same whatever their order. With one value the variance is 0. */
public record Sample(int size, double mean, double variance) {
    public static Sample of(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        double mean = DoubleStream.of(sorted).sum() / Math.max(1, sorted.length);
        return new Sample(
                sorted.length,
                mean,
                DoubleStream.of(sorted)
                                .map(value -> (value - mean) * (value - mean))
                                .sum()
                        / Math.max(1, sorted.length - 1));
    }

    /** Of the logarithms of those figures that are known and positive. */
    public static <T> Sample ofLogs(Collection<T> items, Function<T, @Nullable Double> figure) {
        return of(known(items, figure).filter(value -> value > 0).map(StrictMath::log));
    }

    public static <T> DoubleStream known(Collection<T> items, Function<T, @Nullable Double> figure) {
        return items.stream().map(figure).filter(Objects::nonNull).mapToDouble(Double::doubleValue);
    }

    public static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    public int freedom() {
        return Math.max(0, size - 1);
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
