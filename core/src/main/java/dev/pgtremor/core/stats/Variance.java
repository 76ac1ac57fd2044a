package dev.pgtremor.core.stats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.DoubleStream;

/** An estimate of a variance, with the degrees of freedom that say how well it is known (0 if not at all). */
public record Variance(double value, double degreesOfFreedom) {
    public static Variance pooled(Collection<Sample> samples) {
        double degreesOfFreedom =
                samples.stream().mapToInt(Sample::degreesOfFreedom).sum();
        DoubleStream squares = samples.stream().mapToDouble(sample -> sample.variance() * sample.degreesOfFreedom());
        return new Variance(squares.sum() / Math.max(1, degreesOfFreedom), degreesOfFreedom);
    }

    /** Like the pooled one, but a median, so that a few very noisy samples do not speak for the rest. */
    public static Variance typical(Collection<Sample> samples) {
        List<Sample> repeated =
                samples.stream().filter(sample -> sample.degreesOfFreedom() > 0).toList();
        if (repeated.size() < 3) {
            return pooled(repeated);
        }
        return new Variance(
                Sample.median(repeated.stream().mapToDouble(Variance::medianUnbiased)),
                pooled(repeated).degreesOfFreedom());
    }

    /** For each sample, {@link #typical} of all the others. It sorts once, where a call for each would be quadratic. */
    public static List<Variance> typicalWithoutEach(List<Sample> samples) {
        List<Sample> repeated =
                samples.stream().filter(sample -> sample.degreesOfFreedom() > 0).toList();
        Variance all = typical(repeated);
        double[] sorted =
                repeated.stream().mapToDouble(Variance::medianUnbiased).sorted().toArray();
        return samples.stream()
                .map(sample -> {
                    if (sample.degreesOfFreedom() == 0) {
                        return all;
                    }
                    if (repeated.size() <= 3) {
                        List<Sample> others = new ArrayList<>(repeated);
                        others.remove(sample);
                        return pooled(others);
                    }
                    int own = Arrays.binarySearch(sorted, medianUnbiased(sample));
                    int low = (sorted.length - 2) / 2;
                    int high = (sorted.length - 1) / 2;
                    double median = (sorted[low < own ? low : low + 1] + sorted[high < own ? high : high + 1]) / 2;
                    return new Variance(median, all.degreesOfFreedom - sample.degreesOfFreedom());
                })
                .toList();
    }

    /** The median of a sample variance lies below the true variance by Wilson and Hilferty's factor. */
    private static double medianUnbiased(Sample sample) {
        return sample.variance() / StrictMath.pow(1 - 2 / (9.0 * sample.degreesOfFreedom()), 3);
    }

    /** The variance of a sum of independent terms, with Satterthwaite's degrees of freedom. */
    public static Variance sum(Collection<Variance> terms) {
        double total = terms.stream().mapToDouble(Variance::value).sum();
        double spread = terms.stream()
                .mapToDouble(term -> term.value * term.value / term.degreesOfFreedom)
                .sum();
        return new Variance(
                total,
                spread == 0
                        ? terms.stream().mapToDouble(Variance::degreesOfFreedom).sum()
                        : total * total / spread);
    }

    public Variance times(double factor) {
        return new Variance(value * factor, degreesOfFreedom);
    }

    public boolean known() {
        return degreesOfFreedom > 0;
    }

    /** @deprecated use {@link #degreesOfFreedom} */
    @Deprecated
    @SuppressWarnings("InlineMeSuggester")
    public double freedom() {
        return degreesOfFreedom;
    }
}
