package dev.pgtremor.core.verdicts;

import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.stats.Estimate;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Whether a study that is looked at after every block may stop, and where else it should run.
 *
 * <p>Stopping takes a likelihood ratio of 100, against "no difference" for a change and against each end of the
 * no-change band for no change. The chance of ever getting there wrongly is 1%, however often one looks.
 *
 * @param settled the verdict would hardly change with more runs, and no point is on the verge of showing a change
 * @param again a run of the point at which the answer is least sure; null if it is settled, or no point has results that can be compared
 */
public record Standing(
        Comparison comparison, boolean settled, @Nullable RunResult again) {
    /** A point that looks changed is followed up if this many runs a side would show it. */
    private static final int PATIENCE = 10;

    public static Standing of(Arm baseline, Arm candidate, Rules rules) {
        Comparison comparison = Comparisons.compare(baseline, candidate, rules);
        Pairing pairing = Pairing.of(Blocks.of(baseline.ofLatestRevision(), candidate.ofLatestRevision()), rules);
        List<Pairing.Pair> pairs = pairing.pairs();
        if (pairs.isEmpty()
                || Comparisons.failuresDecide(comparison)
                || RateLimits.difference(pairing, rules).isPresent()) {
            return new Standing(comparison, Comparisons.failuresDecide(comparison), null);
        }
        Noise noise = Noise.of(pairs, pairing.metric());
        boolean proven = comparison.verdict().changed() && comparison.evidence() >= rules.enoughEvidence();
        List<Integer> doubtful = IntStream.range(0, pairs.size())
                .filter(i -> pairs.size() > 1
                        && (comparison.points().get(i).verdict().changed()
                                ? !proven || noise.atPoint(i).evidence() < rules.enoughEvidence()
                                : promising(noise, i, pairs.size(), rules)))
                .boxed()
                .toList();
        if (doubtful.isEmpty()
                && (proven || (comparison.verdict() == Verdict.NO_CHANGE && surelyNone(noise.overall(), rules)))) {
            return new Standing(comparison, true, null);
        }
        int next = (doubtful.isEmpty() ? IntStream.range(0, pairs.size()).boxed() : doubtful.stream())
                .max(Comparator.comparingDouble(i -> gain(noise.atPoint(i), noise.paired())))
                .orElseThrow();
        return new Standing(comparison, false, pairs.get(next).baseline().get(0));
    }

    /** How much of a point's squared error one more run a side would take away. */
    private static double gain(Estimate change, boolean paired) {
        return change.error() * change.error() / ((paired ? 1 : 2) * change.weight() + 1);
    }

    private static boolean promising(Noise noise, int point, int points, Rules rules) {
        Estimate now = noise.atPoint(point);
        // A point's own few runs may look noisier than they are, and that is no reason to give it up.
        double sigma = Math.min(
                now.error() * Math.sqrt(now.weight()), Math.sqrt(noise.pooled().value()));
        Estimate then = noise.expected(now.value(), sigma, PATIENCE);
        return now.weight() < then.weight()
                && rules.judgeOneOfMany(then, rules.alpha() / points, Metric.TPS)
                        .changed();
    }

    /** Wald's sequential test of no change at all against the nearer end of the band, with Student's likelihoods. */
    private static boolean surelyNone(Estimate change, Rules rules) {
        double fromNone = change.value() / change.error();
        double fromEnd = (StrictMath.log1p(rules.noChangePct() / 100) - Math.abs(change.value())) / change.error();
        double degreesOfFreedom = change.degreesOfFreedom();
        return Double.isFinite(degreesOfFreedom)
                && StrictMath.pow(
                                (degreesOfFreedom + fromEnd * fromEnd) / (degreesOfFreedom + fromNone * fromNone),
                                (degreesOfFreedom + 1) / 2)
                        >= rules.enoughEvidence();
    }
}
