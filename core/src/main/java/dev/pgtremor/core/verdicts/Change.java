package dev.pgtremor.core.verdicts;

import dev.pgtremor.core.results.Figure;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.stats.Estimate;
import dev.pgtremor.core.stats.Sample;
import dev.pgtremor.core.stats.Variance;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;
import org.jspecify.annotations.Nullable;

/**
 * How one cost, statement or function differs between the sides, with the run or the block as the unit.
 *
 * <p>It is a difference of means, and not of logarithms: such figures can be zero, and the parts of a whole must add up.
 */
final class Change {
    /** Counts can repeat exactly, and their standard error is then taken as this share of their size. */
    private static final double LEAST_ERROR = 1e-4;

    /** What floating point leaves of a rest that is zero. */
    private static final double ROUNDING = 1e-9;

    /** Runs that would scatter so widely this seldom show that there is more to their noise than counting. */
    private static final double REFUTED = 0.01;

    /**
     * One run's figure.
     *
     * @param variance what counting and sampling alone would give it; a few runs that agree better do so by chance
     * @param trust how many degrees of freedom that variance is worth as the whole of the noise; 0 if it is only a floor
     */
    record Reading(double value, double variance, double trust) {
        Reading(double value, double variance) {
            this(value, variance, 0);
        }

        /** A figure that is a number of events, of which each adds {@code unit} to it. */
        static Reading counted(double value, double unit) {
            return new Reading(value, Math.abs(value) * unit);
        }

        private Reading times(double factor) {
            return new Reading(value * factor, variance * factor * factor, trust);
        }
    }

    /** The readings of one point. In blocks, those at the same place belong together. */
    private record Cell(List<Reading> baseline, List<Reading> candidate, boolean inBlocks) {
        private Cell times(double before, double after) {
            return new Cell(
                    baseline.stream().map(one -> one.times(before)).toList(),
                    candidate.stream().map(one -> one.times(after)).toList(),
                    inBlocks);
        }

        private double difference() {
            return mean(candidate, Reading::value) - mean(baseline, Reading::value);
        }

        /** Of the difference between one run of each side. */
        private Variance counting() {
            return new Variance(
                    mean(baseline, Reading::variance) + mean(candidate, Reading::variance),
                    Math.min(mean(baseline, Reading::trust), mean(candidate, Reading::trust)));
        }

        private boolean repeated() {
            return baseline.size() > 1 && candidate.size() > 1;
        }

        private Variance ofDifference() {
            if (inBlocks) {
                Sample differences = Sample.of(IntStream.range(0, baseline.size())
                        .mapToDouble(
                                i -> candidate.get(i).value() - baseline.get(i).value()));
                return moderated(differences, counting()).times(1.0 / differences.size());
            }
            Sample before = Sample.of(baseline.stream().mapToDouble(Reading::value));
            Sample after = Sample.of(candidate.stream().mapToDouble(Reading::value));
            Variance ofOneRun = new Variance(counting().value() / 2, counting().degreesOfFreedom() / 2);
            return Noise.ofDifference(moderated(before, ofOneRun), before, moderated(after, ofOneRun), after);
        }
    }

    final double baseline;
    final double candidate;
    private final List<Cell> cells;
    private final @Nullable Estimate estimate;

    private Change(List<Cell> cells) {
        this.cells = cells;
        baseline = mean(cells, cell -> mean(cell.baseline, Reading::value));
        candidate = mean(cells, cell -> mean(cell.candidate, Reading::value));
        estimate = estimate(cells, Math.max(Math.abs(baseline), Math.abs(candidate)));
    }

    /** Each run, block and point weighs the same. Null if no point has the figure on both sides. */
    static @Nullable Change of(List<Pairing.Pair> pairs, Function<RunResult, @Nullable Reading> figure) {
        return of(pairs, figure, run -> 1);
    }

    /**
     * For a part of a whole, such as of the latency. Each block and point weighs inversely to its whole, so that a slow one
     * does not drown the others. The sides of a block weigh the same, so their difference stays unbiased.
     */
    static @Nullable Change of(
            List<Pairing.Pair> pairs,
            Function<RunResult, @Nullable Reading> figure,
            ToDoubleFunction<RunResult> whole) {
        List<Cell> cells = new ArrayList<>();
        double weights = 0;
        for (Pairing.Pair all : pairs) {
            Pairing.Pair pair = all.only(run -> figure.apply(run) != null);
            if (!pair.isEmpty()) {
                double ofPoint = 2 / (mean(pair.baseline(), whole) + mean(pair.candidate(), whole));
                List<Double> own = IntStream.range(
                                0,
                                Math.max(
                                        pair.baseline().size(), pair.candidate().size()))
                        .mapToObj(i -> pair.inBlocks()
                                ? 2
                                        / (whole.applyAsDouble(pair.baseline().get(i))
                                                + whole.applyAsDouble(
                                                        pair.candidate().get(i)))
                                : ofPoint)
                        .toList();
                cells.add(new Cell(
                        weighted(pair.baseline(), figure, own),
                        weighted(pair.candidate(), figure, own),
                        pair.inBlocks()));
                weights += mean(own, Double::doubleValue);
            }
        }
        double scale = cells.size() / weights;
        return cells.isEmpty()
                ? null
                : new Change(
                        cells.stream().map(cell -> cell.times(scale, scale)).toList());
    }

    double amount() {
        return candidate - baseline;
    }

    /** 1 where nothing was repeated. */
    double pValue() {
        return estimate == null ? 1 : estimate.pValue();
    }

    /** Whether it is at least this large, and at least the smallest change that the rules count. */
    boolean matters(double least, Rules rules) {
        return Math.abs(amount()) >= Math.max(least, Math.abs(baseline) * rules.minChangePct() / 100);
    }

    Figure figure(
            String name, String unit, boolean part, boolean sure, Figure.@Nullable Presence presence, Rules rules) {
        double margin = estimate == null ? 0 : estimate.margin(rules.alpha());
        return new Figure(
                name,
                unit,
                part,
                baseline,
                candidate,
                baseline > ROUNDING ? 100 * amount() / baseline : null,
                baseline > ROUNDING && estimate != null ? intervalPct(margin, rules) : null,
                estimate == null ? null : List.of(amount() - margin, amount() + margin),
                sure,
                presence);
    }

    /** The delta method on the logarithm of the ratio, which minds that the baseline is unsure too. */
    private List<Double> intervalPct(double margin, Rules rules) {
        Estimate relative = candidate > 0
                ? estimate(
                        cells.stream()
                                .map(cell -> cell.times(1 / baseline, 1 / candidate))
                                .toList(),
                        1)
                : null;
        if (relative == null) {
            double low = 100 * (amount() - margin) / baseline;
            return List.of(candidate == 0 ? -100 : low, 100 * (amount() + margin) / baseline);
        }
        double logRatio = StrictMath.log(candidate / baseline);
        double logMargin = relative.margin(rules.alpha());
        return List.of(Estimate.percent(logRatio - logMargin), Estimate.percent(logRatio + logMargin));
    }

    /** Without repeats at every point, the scatter of the points' own differences stands in for the noise. */
    private static @Nullable Estimate estimate(List<Cell> cells, double size) {
        Sample differences = Sample.of(cells.stream().mapToDouble(Cell::difference));
        Variance variance;
        if (cells.stream().allMatch(Cell::repeated)) {
            variance = Variance.sum(cells.stream().map(Cell::ofDifference).toList())
                    .times(1.0 / cells.size() / cells.size());
        } else if (cells.size() > 1) {
            variance = moderated(
                            differences,
                            new Variance(mean(cells, cell -> cell.counting().value()), 0))
                    .times(1.0 / cells.size());
        } else {
            return null;
        }
        double error = Math.max(Math.sqrt(variance.value()), Math.max(Double.MIN_NORMAL, LEAST_ERROR * size));
        return new Estimate(differences.mean(), error, variance.degreesOfFreedom(), 1);
    }

    /** Smyth's moderated variance, where the expected one is trusted and the runs do not refute it. Else that is only a floor. */
    private static Variance moderated(Sample own, Variance expected) {
        int measured = own.degreesOfFreedom();
        if (expected.known()
                && expected.value() > 0
                && ChiSquaredDistribution.of(measured).survivalProbability(measured * own.variance() / expected.value())
                        > REFUTED) {
            double together = measured + expected.degreesOfFreedom();
            return new Variance(
                    (measured * own.variance() + expected.degreesOfFreedom() * expected.value()) / together, together);
        }
        return Noise.moderated(own, new Variance(expected.value(), Double.POSITIVE_INFINITY));
    }

    private static List<Reading> weighted(
            List<RunResult> runs, Function<RunResult, @Nullable Reading> figure, List<Double> weights) {
        return IntStream.range(0, runs.size())
                .mapToObj(i -> Objects.requireNonNull(figure.apply(runs.get(i))).times(weights.get(i)))
                .toList();
    }

    /** Summed in ascending order, so that the order of the runs cannot change the last digit. */
    private static <T> double mean(List<T> items, ToDoubleFunction<T> figure) {
        return items.stream().mapToDouble(figure).sorted().sum() / items.size();
    }
}
