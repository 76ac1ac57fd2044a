package dev.pgtremor.core.events;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.stats.Sample;

/** Adds up the intervals of clients that run side by side, as far as they fall into one span. */
public final class IntervalSum {
    private final double fromS;
    private final double toS;
    private double transactions;
    private Sample.Sums latencies = Sample.Sums.EMPTY;
    private boolean rateLimited;
    private boolean stddevKnown;

    public IntervalSum(double fromS, double toS) {
        this.fromS = fromS;
        this.toS = toS;
    }

    public void add(Interval interval) {
        double count = interval.tps() * Math.max(0, Math.min(toS, interval.toS()) - Math.max(fromS, interval.fromS()));
        transactions += count;
        rateLimited |= interval.rateLimited();
        Double latencyMs = interval.latencyMs();
        if (latencyMs != null) {
            stddevKnown |= interval.stddevMs() != null;
            latencies = latencies.plus(count, latencyMs, requireNonNullElse(interval.stddevMs(), 0.0));
        }
    }

    /** Percentiles cannot be added up, so it has none. */
    public Interval total() {
        boolean timed = latencies.weight() > 0;
        return Interval.ofMeans(
                fromS,
                toS,
                Figures.thousandths(transactions / (toS - fromS)),
                timed ? Figures.thousandths(latencies.mean()) : null,
                timed && stddevKnown ? Figures.thousandths(latencies.stddev()) : null,
                rateLimited);
    }
}
