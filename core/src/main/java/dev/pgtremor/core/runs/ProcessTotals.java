package dev.pgtremor.core.runs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.IntervalSum;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.results.Course;
import dev.pgtremor.core.stats.Sample;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one benchmark process did in a run: its own summary, and sums over its intervals for when that is missing. */
final class ProcessTotals {
    /** The headline figures of one process, or of several together. */
    record Headline(
            @Nullable Long transactions,
            @Nullable Double tps,
            @Nullable Double latencyMs,
            @Nullable Double stddevMs) {
        private double seconds() {
            return requireNonNull(transactions) / requireNonNull(tps);
        }
    }

    record State(
            Summary summary,
            Parameters parameters,
            long intervals,
            double elapsedS,
            boolean rateLimited,
            List<Double> stageTps,
            double coveredS,
            double transactions,
            double tpsSquares,
            Sample.Sums latency) {}

    Summary summary =
            new Summary(null, null, Parameters.NONE, null, null, null, null, null, null, null, null, null, null);
    Parameters parameters = Parameters.NONE;
    long intervals;
    double elapsedS;
    boolean rateLimited;
    final List<Double> stageTps = new ArrayList<>();
    private double coveredS;
    private double transactions;
    private double tpsSquares;
    private Sample.Sums latency = Sample.Sums.EMPTY;

    void add(Interval interval) {
        intervals++;
        elapsedS = Math.max(elapsedS, interval.toS());
        rateLimited |= interval.rateLimited();
        // Before its first transaction, the process is still connecting.
        if (transactions > 0 || interval.tps() > 0) {
            coveredS += interval.spanS();
            transactions += interval.transactions();
            tpsSquares += interval.transactions() * interval.tps();
            Double latencyMs = interval.latencyMs();
            if (latencyMs != null) {
                Sample.Sums more =
                        latency.plus(interval.transactions(), latencyMs, requireNonNullElse(interval.stddevMs(), 0.0));
                // The spread of the means is not that of the transactions, so without a stddev there are no squares.
                boolean known = interval.stddevMs() != null || latency.squares() > 0;
                latency = known ? more : new Sample.Sums(more.weight(), more.sum(), 0);
            }
        }
        while (elapsedS >= Course.stageEndS(stageTps.size())) {
            stageTps.add(coveredS == 0 ? 0 : transactions / coveredS);
        }
    }

    @Nullable
    Double tpsCvPct() {
        return intervals < 2 || transactions == 0
                ? null
                : 100 * Math.sqrt(Math.max(0, tpsSquares * coveredS / (transactions * transactions) - 1));
    }

    /** The processes as one. Its tps is the sum of theirs, where one that ran for a shorter time counts for that much less. */
    static Headline sum(List<ProcessTotals> processes) {
        List<Headline> working = processes.stream()
                .map(ProcessTotals::headline)
                .filter(one -> requireNonNullElse(one.tps(), 0.0) > 0 && one.transactions() != null)
                .toList();
        double longestS = working.stream().mapToDouble(Headline::seconds).max().orElse(0);
        if (processes.size() <= 1 || longestS == 0) {
            return (processes.isEmpty() ? new ProcessTotals() : processes.get(0)).headline();
        }
        IntervalSum sum = new IntervalSum(0, longestS);
        working.forEach(one ->
                sum.add(Interval.of(0, one.seconds(), requireNonNull(one.tps()), one.latencyMs(), one.stddevMs())));
        long count = working.stream()
                .mapToLong(one -> requireNonNull(one.transactions()))
                .sum();
        return new Headline(
                count, sum.total().tps(), sum.total().latencyMs(), sum.total().stddevMs());
    }

    private Headline headline() {
        return new Headline(
                orElse(summary.transactions(), intervals > 0, Math.round(transactions)),
                orElse(summary.tps(), coveredS > 0, transactions / coveredS),
                orElse(summary.latencyMs(), latency.weight() > 0, latency.mean()),
                orElse(summary.stddevMs(), latency.squares() > 0, latency.stddev()));
    }

    private static <T> @Nullable T orElse(@Nullable T printed, boolean known, T fromIntervals) {
        return printed != null || !known ? printed : fromIntervals;
    }

    State state() {
        return new State(
                summary,
                parameters,
                intervals,
                elapsedS,
                rateLimited,
                List.copyOf(stageTps),
                coveredS,
                transactions,
                tpsSquares,
                latency);
    }

    void restore(State state) {
        summary = state.summary();
        parameters = state.parameters();
        intervals = state.intervals();
        elapsedS = state.elapsedS();
        rateLimited = state.rateLimited();
        stageTps.addAll(state.stageTps());
        coveredS = state.coveredS();
        transactions = state.transactions();
        tpsSquares = state.tpsSquares();
        latency = state.latency();
    }
}
