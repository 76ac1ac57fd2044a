package dev.pgtremor.core.verdicts;

import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.stats.Estimate;
import dev.pgtremor.core.stats.Sample;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The verdict on the figures alone, before failures and stalls are considered.
 *
 * @param repeated whether the noise was measured
 * @param paired whether the block is the unit
 */
record Measurement(
        Verdict verdict,
        Estimate overall,
        List<Comparison.Point> points,
        double evidence,
        boolean repeated,
        boolean paired,
        Comparison.Spread spread) {
    /** Past this many runs a point, nobody will bother. */
    private static final int MOST_RUNS_A_POINT = 1000;

    /** Enough to measure the noise. */
    private static final int FIRST_REPEATS = 3;

    /** Returns null where there is no pair. */
    static @Nullable Measurement of(List<Pairing.Pair> pairs, Metric metric, Rules rules) {
        if (pairs.isEmpty()) {
            return null;
        }
        Noise noise = Noise.of(pairs, metric);
        double pointAlpha = rules.alpha() / pairs.size();
        List<Comparison.Point> points = new ArrayList<>();
        double pointEvidence = 0;
        for (int i = 0; i < pairs.size(); i++) {
            Estimate change = noise.atPoint(i);
            points.add(new Comparison.Point(
                    pairs.get(i).parameters(),
                    cell(noise.baseline.get(i)),
                    cell(noise.candidate.get(i)),
                    Estimate.percent(change.value()),
                    interval(change, pointAlpha),
                    pairs.size() == 1
                            ? rules.judge(change, pointAlpha, metric)
                            : rules.judgeOneOfMany(change, pointAlpha, metric),
                    List.of(),
                    noise.ratioSdPct(i)));
            pointEvidence += (noise.measured() ? change.evidence() : 1) / pairs.size();
        }
        Estimate overall = noise.overall();
        double overallEvidence = noise.measured() || pairs.size() > 1 ? overall.evidence() : 1;
        // A mean of e-values is an e-value.
        return new Measurement(
                combined(rules.judge(overall, rules.alpha(), metric), points),
                overall,
                points,
                (overallEvidence + pointEvidence) / 2,
                noise.measured(),
                noise.paired(),
                noise.spread(rules.alpha()));
    }

    /** The same figures, where they say nothing of the variants. */
    Measurement unjudged() {
        return new Measurement(
                Verdict.INCONCLUSIVE,
                overall,
                points.stream()
                        .map(point -> new Comparison.Point(
                                point.parameters(),
                                point.baseline(),
                                point.candidate(),
                                point.changePct(),
                                point.intervalPct(),
                                Verdict.INCONCLUSIVE))
                        .toList(),
                1,
                repeated,
                paired,
                Comparison.Spread.UNKNOWN);
    }

    /** The same figures, where one spoiled run is all that makes them a change. */
    Measurement withoutSureChanges() {
        return new Measurement(
                Verdict.INCONCLUSIVE,
                overall,
                points.stream()
                        .map(point -> new Comparison.Point(
                                point.parameters(),
                                point.baseline(),
                                point.candidate(),
                                point.changePct(),
                                point.intervalPct(),
                                point.verdict().changed() ? Verdict.INCONCLUSIVE : point.verdict(),
                                point.waits(),
                                point.ratioSdPct()))
                        .toList(),
                evidence,
                repeated,
                paired,
                spread);
    }

    static List<Double> interval(Estimate change, double alpha) {
        double margin = change.margin(alpha);
        return List.of(Estimate.percent(change.value() - margin), Estimate.percent(change.value() + margin));
    }

    /** How many more runs would settle it, if the change and the noise stay as they look now. */
    @Nullable
    Integer furtherRuns(Rules rules, Metric metric) {
        for (int each = repeated ? 2 : FIRST_REPEATS; each <= MOST_RUNS_A_POINT; each += 1 + each / 20) {
            int missing = 0;
            double inverseWeight = 0;
            for (Comparison.Point point : points) {
                for (Comparison.Cell cell : List.of(point.baseline(), point.candidate())) {
                    missing += Math.max(0, each - cell.runs());
                    inverseWeight += 1.0 / Math.max(each, cell.runs());
                }
            }
            // The two runs of a block are one unit.
            double runsAUnit = paired ? 2 : 1;
            double weight = runsAUnit * points.size() * points.size() / inverseWeight;
            Estimate then = new Estimate(
                    overall.value(),
                    overall.error() * Math.sqrt(overall.weight() / weight),
                    overall.degreesOfFreedom() + missing / runsAUnit,
                    weight);
            if (missing > 0 && (!repeated || rules.judge(then, rules.alpha(), metric) != Verdict.INCONCLUSIVE)) {
                return missing;
            }
        }
        return null;
    }

    private static Verdict combined(Verdict overall, List<Comparison.Point> points) {
        boolean pointWorse = points.stream().anyMatch(point -> point.verdict() == Verdict.REGRESSION);
        boolean pointBetter = points.stream().anyMatch(point -> point.verdict() == Verdict.IMPROVEMENT);
        if (pointWorse || overall == Verdict.REGRESSION) {
            return pointBetter ? Verdict.MIXED : Verdict.REGRESSION;
        }
        return pointBetter ? Verdict.IMPROVEMENT : overall;
    }

    private static Comparison.Cell cell(Sample logs) {
        return new Comparison.Cell(
                logs.size(), StrictMath.exp(logs.mean()), logs.size() < 2 ? null : 100 * logs.stddev());
    }
}
