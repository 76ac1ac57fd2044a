package dev.pgtremor.core.experiments;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.stats.Estimate;
import dev.pgtremor.core.stats.Sample;
import dev.pgtremor.core.verdicts.Circumstances;
import java.util.DoubleSummaryStatistics;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A series whose runs differ too much for small changes to show, and what kind of difference it is. */
final class Fluctuation {
    private static final int LEAST_RUNS = 3;
    private static final double MOST_CV_PCT = 5;

    /** Splitting one normal mode in two explains about two thirds of its variance, and by chance up to nine tenths. */
    private static final double TWO_MODES_EXPLAIN = 0.92;

    private static final int LEAST_RUNS_FOR_A_SHAPE = 5;

    /** The intervals of a run are autocorrelated: about this many count as one independent observation. */
    private static final double CORRELATED_INTERVALS = 5;

    private Fluctuation() {}

    static Optional<Finding> in(Series series) {
        Double cvPct = series.tps().cvPct();
        if (series.runs().size() < LEAST_RUNS || cvPct == null || cvPct <= MOST_CV_PCT) {
            return Optional.empty();
        }
        DoubleSummaryStatistics range =
                Sample.known(series.runs(), RunResult::tps).summaryStatistics();
        Explanation why = Explanation.within(series.runs());
        String message = series.runs().size() + " runs of " + series.name() + " range from "
                + Figures.rounded(range.getMin()) + " to " + Figures.rounded(range.getMax()) + " tps (CV "
                + Figures.fixed(cvPct, 1) + "%); "
                + (why.found() ? why.describe(contrast -> "in " + contrast.groups() + ", ") : shape(series, cvPct));
        return Optional.of(series.finding(findingId(series.key().id()), Finding.Kind.FLUCTUATION, null, message, why));
    }

    static String findingId(String seriesId) {
        return seriesId + ".cv";
    }

    private static String shape(Series series, double cvPct) {
        double[] logs = series.logTps();
        if (logs.length >= LEAST_RUNS_FOR_A_SHAPE) {
            Optional<String> modes = twoModes(logs);
            if (modes.isPresent()) {
                return "it looks like two modes, " + modes.get()
                        + "; longer runs will not help, so look for what differs between them"
                        + (Circumstances.serverStarts(series.runs()).size() > 1
                                ? ", such as the memory placement of each server start"
                                : "");
            }
            double correlation = correlationWithOrder(logs);
            if (Math.abs(correlation) * Math.sqrt((logs.length - 2) / Math.max(1e-12, 1 - correlation * correlation))
                    > Estimate.quantile(0.99, logs.length - 2)) {
                return "it looks like a trend, " + (correlation < 0 ? "falling" : "rising")
                        + " from run to run; neither more nor longer runs will help, so "
                        + (correlation < 0 && series.runs().stream().allMatch(run -> new RunSamples(run).writes())
                                ? "reset the database between runs and "
                                : "")
                        + "interleave the variants";
            }
        }
        OptionalDouble fromSeconds = Sample.known(
                        series.runs(),
                        run -> run.course().tpsCvPct() == null
                                ? null
                                : run.course().tpsCvPct()
                                        / Math.sqrt(Math.max(1, run.intervals() / CORRELATED_INTERVALS)))
                .average();
        if (fromSeconds.isEmpty()) {
            return "it looks like noise, so more runs would help";
        }
        return fromSeconds.getAsDouble() >= cvPct / 2
                ? "it looks like noise that is there within each run too, so longer runs would help"
                : "it looks like noise, and each run is steady in itself, so more runs would help and longer ones would not";
    }

    private static Optional<String> twoModes(double[] logs) {
        double[] sorted = DoubleStream.of(logs).sorted().toArray();
        Sample all = Sample.of(DoubleStream.of(sorted));
        double lowSum = sorted[0] - all.mean();
        for (int low = 2; low <= sorted.length - 2; low++) {
            int high = sorted.length - low;
            lowSum += sorted[low - 1] - all.mean();
            double explained = lowSum * lowSum * sorted.length / low / high;
            if (explained > TWO_MODES_EXPLAIN * all.variance() * all.degreesOfFreedom()) {
                return Optional.of(low + " runs near " + Figures.rounded(StrictMath.exp(all.mean() + lowSum / low))
                        + " and " + high + " near " + Figures.rounded(StrictMath.exp(all.mean() - lowSum / high)));
            }
        }
        return Optional.empty();
    }

    private static double correlationWithOrder(double[] logs) {
        Sample values = Sample.of(DoubleStream.of(logs));
        Sample places = Sample.of(IntStream.range(0, logs.length).asDoubleStream());
        return IntStream.range(0, logs.length)
                        .mapToDouble(i -> (i - places.mean()) * (logs[i] - values.mean()))
                        .sum()
                / (values.degreesOfFreedom() * values.stddev() * places.stddev());
    }
}
