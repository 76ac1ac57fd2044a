package dev.pgtremor.core.stats;

import java.util.stream.DoubleStream;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * A difference, mostly between logarithms, and how precisely it is known.
 *
 * @param error its standard error
 * @param degreesOfFreedom infinite where the noise was assumed, and not measured
 * @param weight the number of runs whose plain mean would be as precise
 */
public record Estimate(double value, double error, double degreesOfFreedom, double weight) {
    /** Changes from about one to about twenty times the noise, as variances of the mixture's normal priors. */
    private static final double[] EFFECT_VARIANCES = {1, 8, 64, 512};

    /** Half the width of the confidence interval at the level 1 - alpha. */
    public double margin(double alpha) {
        return quantile(1 - alpha / 2, degreesOfFreedom) * error;
    }

    /** The chance of so large a value, in either direction, if there is no difference. It holds for one look. */
    public double pValue() {
        double t = Math.abs(value / error);
        return 2
                * (Double.isInfinite(degreesOfFreedom)
                        ? NormalDistribution.of(0, 1).survivalProbability(t)
                        : TDistribution.of(degreesOfFreedom).survivalProbability(t));
    }

    /**
     * An e-value: the Bayes factor of the t-statistic, mixed over sizes of effect. If there is no difference, the chance
     * that it ever reaches 100 is at most 1%, however often it is looked at. Assumed noise is no evidence.
     */
    public double evidence() {
        if (Double.isInfinite(degreesOfFreedom)) {
            return 1;
        }
        double ratio = value * value / (error * error * degreesOfFreedom);
        return DoubleStream.of(EFFECT_VARIANCES)
                .map(prior -> 1 + weight * prior)
                .map(widening -> Math.min(
                        1e15,
                        StrictMath.pow((1 + ratio) / (1 + ratio / widening), (degreesOfFreedom + 1) / 2)
                                / Math.sqrt(widening)))
                .average()
                .orElseThrow();
    }

    /** The quantile of Student's t, which is the normal distribution's at infinite degrees of freedom. */
    public static double quantile(double probability, double degreesOfFreedom) {
        return Double.isInfinite(degreesOfFreedom)
                ? NormalDistribution.of(0, 1).inverseCumulativeProbability(probability)
                : TDistribution.of(degreesOfFreedom).inverseCumulativeProbability(probability);
    }

    /** A difference between logarithms as a change in percent, kept finite. */
    public static double percent(double logRatio) {
        return 100 * StrictMath.expm1(Math.min(logRatio, 50));
    }

    /** @deprecated use {@link #degreesOfFreedom} */
    @Deprecated
    @SuppressWarnings("InlineMeSuggester")
    public double freedom() {
        return degreesOfFreedom;
    }
}
