package dev.pgtremor.core.history;

import dev.pgtremor.core.stats.Estimate;
import dev.pgtremor.core.stats.Variance;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Every way to split a stretch of revisions into a level before and a level after.
 *
 * <p>A revision's mean has two variance components: the noise of its runs, and an offset that they share (another night,
 * another layout of the binary). The first is measured within revisions, and their sum between revisions.
 */
final class Splits {
    /** The prior for the variance between revisions weighs as much as this many revisions. */
    private static final double PRIOR_DEGREES_OF_FREEDOM = 4;

    /** The prior is twice the variance that the runs explain, and at least half a percent. */
    private static final double LEAST_PRIOR = 0.005 * 0.005;

    /** No benchmark repeats more exactly than this, though rounded figures can seem to. */
    private static final double LEAST_VARIANCE = 0.0005 * 0.0005;

    /** A split within two standard errors adds next to nothing to the evidence, and is most of the work. */
    private static final double LEAST_T = 2;

    private final int size;
    private final double[] sums;
    private final double[] inverseRuns;
    private final Variance within;
    private final double squares;
    private final double degreesOfFreedom;

    /**
     * Prepares the running sums of a stretch.
     *
     * @param within the variance between the runs of a revision
     * @param elsewhere the variance of revisions about their level, outside this stretch
     */
    Splits(List<RevisionSample> samples, Variance within, Variance elsewhere) {
        this.within = within;
        size = samples.size();
        sums = new double[size + 1];
        inverseRuns = new double[size + 1];
        for (int i = 0; i < size; i++) {
            sums[i + 1] = sums[i] + samples.get(i).mean();
            inverseRuns[i + 1] = inverseRuns[i] + 1.0 / samples.get(i).summary().size();
        }
        double priorWeight = Math.min(PRIOR_DEGREES_OF_FREEDOM, within.degreesOfFreedom());
        squares = RevisionSample.squares(samples)
                + elsewhere.value() * elsewhere.degreesOfFreedom()
                + priorWeight * Math.max(LEAST_PRIOR, 2 * fromRuns());
        degreesOfFreedom = size - 2 + elsewhere.degreesOfFreedom() + priorWeight;
    }

    /** The change of level, if the revision at this place is the first of the new one. */
    double change(int at) {
        return (sums[size] - sums[at]) / (size - at) - sums[at] / at;
    }

    /** How much of the revisions' sum of squares that change explains. */
    double explained(int at) {
        return change(at) * change(at) * at * (size - at) / size;
    }

    /** The variance of one revision about its level, with a change at this place. */
    double variance(int at) {
        return Math.max(
                Math.max(LEAST_VARIANCE, fromRuns()), (squares - explained(at)) / Math.max(1, degreesOfFreedom));
    }

    /** The variance of one revision about its level, with a change at the place that explains most. */
    double leastVariance() {
        return variance(best(place -> true).orElseThrow());
    }

    Estimate estimate(int at) {
        double before = at;
        double after = size - at;
        double squaredError = (variance(at) - fromRuns()) * (1 / before + 1 / after)
                + within.value()
                        * (inverseRuns[at] / (before * before)
                                + (inverseRuns[size] - inverseRuns[at]) / (after * after));
        return new Estimate(change(at), Math.sqrt(squaredError), degreesOfFreedom, variance(at) / squaredError);
    }

    /**
     * The Shiryaev-Roberts statistic: the sum of all splits' Bayes factors. Where nothing changes, it takes on average
     * at least as many revisions to reach a threshold as the threshold's value.
     */
    double evidence() {
        double sum = 0;
        for (int at = 1; at < size && degreesOfFreedom > 0; at++) {
            Estimate split = estimate(at);
            sum += Math.abs(split.value()) > LEAST_T * split.error() ? split.evidence() : 0;
        }
        return sum;
    }

    /** The place that explains most, of those that are allowed. */
    OptionalInt best(IntPredicate allowed) {
        return IntStream.range(1, size)
                .filter(allowed)
                .reduce((first, second) -> explained(second) > explained(first) ? second : first);
    }

    private double fromRuns() {
        return within.value() * inverseRuns[size] / size;
    }
}
