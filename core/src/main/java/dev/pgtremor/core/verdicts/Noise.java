package dev.pgtremor.core.verdicts;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.stats.Estimate;
import dev.pgtremor.core.stats.Sample;
import dev.pgtremor.core.stats.Variance;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.statistics.distribution.FDistribution;
import org.jspecify.annotations.Nullable;

/** The standard error of the change at each point, and of the mean change. The unit is the run, or the block in a paired study. */
final class Noise {
    /** The standard deviation that is assumed for a run where nothing was repeated. */
    static final double ASSUMED = 0.10;

    /** No benchmark repeats more exactly than this, though rounded figures can seem to. */
    private static final double LEAST_VARIANCE = 0.0005 * 0.0005;

    /** The other points count for as much as this many further runs at a point. */
    private static final double BORROWED_DEGREES_OF_FREEDOM = 4;

    final List<Sample> baseline;
    final List<Sample> candidate;
    /** Of each point, the differences between the sides of its blocks; empty unless the study is paired. */
    private final List<Sample> blocks;

    private final IntFunction<@Nullable Variance> earlier;
    private final boolean measured;
    private final List<Variance> otherBaselinePoints;
    private final List<Variance> otherCandidatePoints;
    private final List<Variance> otherPointsBlocks;

    /** Each list has one sample of the metric's logarithm for each point. */
    Noise(List<Sample> baseline, List<Sample> candidate) {
        this(baseline, candidate, List.of(), point -> null);
    }

    private Noise(
            List<Sample> baseline,
            List<Sample> candidate,
            List<Sample> blocks,
            IntFunction<@Nullable Variance> earlier) {
        this.blocks = blocks;
        this.earlier = earlier;
        this.baseline = baseline;
        this.candidate = candidate;
        IntPredicate repeated =
                i -> baseline.get(i).size() > 1 || candidate.get(i).size() > 1;
        measured = 2 * IntStream.range(0, baseline.size()).filter(repeated).count() >= baseline.size();
        otherBaselinePoints = Variance.typicalWithoutEach(baseline);
        otherCandidatePoints = Variance.typicalWithoutEach(candidate);
        otherPointsBlocks = Variance.typicalWithoutEach(blocks);
    }

    static Noise of(List<Pairing.Pair> pairs, Metric metric) {
        return new Noise(
                logs(pairs, Pairing.Pair::baseline, metric),
                logs(pairs, Pairing.Pair::candidate, metric),
                pairs.stream()
                        .filter(Pairing.Pair::inBlocks)
                        .map(pair -> logRatios(pair, metric))
                        .toList(),
                point -> pairs.get(point).earlierNoise());
    }

    private static Sample logRatios(Pairing.Pair pair, Metric metric) {
        return Sample.of(IntStream.range(0, pair.baseline().size())
                .mapToDouble(i ->
                        StrictMath.log(requireNonNull(metric.of(pair.candidate().get(i)))
                                / requireNonNull(metric.of(pair.baseline().get(i))))));
    }

    private static List<Sample> logs(
            List<Pairing.Pair> pairs, Function<Pairing.Pair, List<RunResult>> side, Metric metric) {
        return pairs.stream()
                .map(side)
                .map(runs -> Sample.ofLogs(runs, metric::of))
                .toList();
    }

    boolean paired() {
        return !blocks.isEmpty();
    }

    /** The variance between the units of a point, pooled over all points and both sides. */
    Variance pooled() {
        return Variance.pooled(
                paired()
                        ? blocks
                        : Stream.concat(baseline.stream(), candidate.stream()).toList());
    }

    /** What a point's change would be known to with so many runs a side, if a unit's standard deviation is sigma. */
    Estimate expected(double change, double sigma, int runs) {
        double weight = paired() ? runs : runs / 2.0;
        return new Estimate(change, sigma / Math.sqrt(weight), (paired() ? 1 : 2) * (runs - 1), weight);
    }

    /** The standard deviation of a block's log ratio at a point, in percent; null without two blocks. */
    @Nullable
    Double ratioSdPct(int point) {
        return paired() && blocks.get(point).size() > 1
                ? 100 * blocks.get(point).stddev()
                : null;
    }

    /** Whether most points were repeated. A repeat here and there says too little about the rest. */
    boolean measured() {
        return measured;
    }

    Estimate atPoint(int i) {
        Sample before = baseline.get(i);
        Sample after = candidate.get(i);
        double weight = 1 / (1.0 / before.size() + 1.0 / after.size());
        if (!measured()) {
            Variance known = earlier.apply(i);
            return known != null
                    ? estimate(change(i), known.times(1 / weight), weight)
                    : new Estimate(change(i), ASSUMED / Math.sqrt(weight), Double.POSITIVE_INFINITY, weight);
        }
        if (paired()) {
            Sample ratios = blocks.get(i);
            return estimate(
                    change(i), moderated(ratios, otherPointsBlocks.get(i)).times(1.0 / ratios.size()), ratios.size());
        }
        return estimate(
                change(i),
                ofDifference(
                        moderated(before, otherBaselinePoints.get(i)),
                        before,
                        moderated(after, otherCandidatePoints.get(i)),
                        after),
                weight);
    }

    Estimate overall() {
        if (points() == 1) {
            return atPoint(0);
        }
        Sample changes = Sample.of(IntStream.range(0, points()).mapToDouble(this::change));
        if (!measured()) {
            return estimate(
                    changes.mean(), new Variance(changes.variance() / points(), changes.degreesOfFreedom()), points());
        }
        Variance pooled = pooled();
        List<Variance> terms = new ArrayList<>();
        double inverseWeight = 0;
        for (List<Sample> side : paired() ? List.of(blocks) : List.of(baseline, candidate)) {
            for (Sample cell : side) {
                terms.add(
                        (cell.degreesOfFreedom() > 0 ? new Variance(cell.variance(), cell.degreesOfFreedom()) : pooled)
                                .times(1.0 / cell.size()));
                inverseWeight += 1.0 / cell.size();
            }
        }
        Variance sum = Variance.sum(terms);
        double squared = (double) points() * points();
        return estimate(
                changes.mean(),
                new Variance(sum.value() / squared, Math.min(sum.degreesOfFreedom(), pooled.degreesOfFreedom())),
                squared / inverseWeight);
    }

    Comparison.Spread spread(double alpha) {
        Variance before = Variance.pooled(baseline);
        Variance after = Variance.pooled(candidate);
        // The sides of a block share the machine's noise, which is most of their spread.
        if (paired() || before.degreesOfFreedom() < 2 || after.degreesOfFreedom() < 2) {
            return Comparison.Spread.UNKNOWN;
        }
        double ratio = Math.max(after.value(), LEAST_VARIANCE) / Math.max(before.value(), LEAST_VARIANCE);
        double below = FDistribution.of(after.degreesOfFreedom(), before.degreesOfFreedom())
                .cumulativeProbability(ratio);
        // The F-test takes one wild run for a real change, so the standard deviations must also differ twofold.
        if (ratio > 1 / 4.0 && ratio < 4) {
            return Math.min(before.degreesOfFreedom(), after.degreesOfFreedom()) >= 4
                    ? Comparison.Spread.SAME
                    : Comparison.Spread.UNKNOWN;
        }
        if (below < alpha / 2) {
            return Comparison.Spread.STEADIER;
        }
        return below > 1 - alpha / 2 ? Comparison.Spread.NOISIER : Comparison.Spread.UNKNOWN;
    }

    private int points() {
        return baseline.size();
    }

    private double change(int i) {
        return candidate.get(i).mean() - baseline.get(i).mean();
    }

    /**
     * If a point's variance is below the median of the side's other points, it is raised towards that median, because a
     * few runs can agree by chance. It is never lowered, because some points really are noisier than others.
     */
    static Variance moderated(Sample own, Variance others) {
        double borrowed = Math.min(BORROWED_DEGREES_OF_FREEDOM, others.degreesOfFreedom());
        if (own.variance() > others.value()) {
            return new Variance(own.variance(), own.degreesOfFreedom() + borrowed * others.value() / own.variance());
        }
        return new Variance(
                (own.degreesOfFreedom() * own.variance() + borrowed * others.value())
                        / Math.max(1, own.degreesOfFreedom() + borrowed),
                own.degreesOfFreedom() + borrowed);
    }

    /** Welch's variance, except that the side with fewer runs is not believed to be the quieter one. */
    static Variance ofDifference(Variance before, Sample baseline, Variance after, Sample candidate) {
        if (!before.known() || !after.known()) {
            return (before.known() ? before : after).times(1.0 / baseline.size() + 1.0 / candidate.size());
        }
        double pooled = (before.value() * before.degreesOfFreedom() + after.value() * after.degreesOfFreedom())
                / (before.degreesOfFreedom() + after.degreesOfFreedom());
        Variance first = baseline.size() < candidate.size()
                ? new Variance(Math.max(before.value(), pooled), before.degreesOfFreedom())
                : before;
        Variance second = candidate.size() < baseline.size()
                ? new Variance(Math.max(after.value(), pooled), after.degreesOfFreedom())
                : after;
        Variance welch =
                Variance.sum(List.of(first.times(1.0 / baseline.size()), second.times(1.0 / candidate.size())));
        boolean smallSideIsQuieter = first.value() > before.value() || second.value() > after.value();
        return smallSideIsQuieter
                ? new Variance(
                        welch.value(),
                        Math.max(
                                welch.degreesOfFreedom(),
                                Math.max(before.degreesOfFreedom(), after.degreesOfFreedom())))
                : welch;
    }

    private static Estimate estimate(double change, Variance variance, double weight) {
        return new Estimate(
                change,
                Math.sqrt(Math.max(variance.value(), LEAST_VARIANCE / weight)),
                variance.degreesOfFreedom(),
                weight);
    }
}
