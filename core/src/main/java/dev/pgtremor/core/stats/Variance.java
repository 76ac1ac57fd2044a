package dev.pgtremor.core.stats;

import java.util.Collection;
import java.util.List;

/** An estimate of a variance, with the degrees of freedom that say how well it is known. None means not at all. */
public record Variance(double value, double freedom) {
    public static Variance pooled(Collection<Sample> samples) {
        double freedom = samples.stream().mapToInt(Sample::freedom).sum();
        return new Variance(
                samples.stream()
                                .mapToDouble(sample -> sample.variance() * sample.freedom())
                                .sum()
                        / Math.max(1, freedom),
                freedom);
    }

    /** Like the pooled one, but a median, so that a few very noisy samples do not speak for the rest. */
    public static Variance typical(Collection<Sample> samples) {
        List<Sample> repeated =
                samples.stream().filter(sample -> sample.freedom() > 0).toList();
        if (repeated.size() < 3) {
            return pooled(repeated);
        }
        // The median of a sample variance lies below the true one by Wilson and Hilferty's factor.
        return new Variance(
                Sample.median(repeated.stream()
                        .mapToDouble(sample ->
                                sample.variance() / StrictMath.pow(1 - 2 / (9.0 * sample.freedom()), 3))),
                pooled(repeated).freedom());
    }

    /** The variance of a sum of independent terms, with Satterthwaite's degrees of freedom. */
    public static Variance sum(Collection<Variance> terms) {
        double total = terms.stream().mapToDouble(Variance::value).sum();
        double spread = terms.stream()
                .mapToDouble(term -> term.value * term.value / term.freedom)
                .sum();
        return new Variance(
                total,
                spread == 0 ? terms.stream().mapToDouble(Variance::freedom).sum() : total * total / spread);
    }

    public Variance times(double factor) {
        return new Variance(value * factor, freedom);
    }

    public boolean known() {
        return freedom > 0;
    }
}
