package dev.pgtremor.core.spikes;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Interval;

/**
 * The part of an interval that the detectors remember.
 *
 * @param timeMs epoch time of its start
 * @param latencyMs a mean or a percentile; 0 where the tool gave neither
 * @param threads 0 where the tool does not say
 */
record Reading(
        long timeMs,
        double fromS,
        double toS,
        double tps,
        double latencyMs,
        double stddevMs,
        boolean mean,
        boolean rateLimited,
        int threads) {
    /** Half of pgbench's last printed digit: it stands in for a latency that was rounded to zero. */
    private static final double LEAST_LATENCY_MS = 0.0005;

    static Reading of(Interval interval, long endMs) {
        Double mean = interval.latencyMs();
        double latencyMs =
                mean != null ? Math.max(mean, LEAST_LATENCY_MS) : requireNonNullElse(interval.percentileMs(), 0.0);
        return new Reading(
                endMs - Math.round(interval.spanS() * 1000),
                interval.fromS(),
                interval.toS(),
                interval.tps(),
                latencyMs,
                requireNonNullElse(interval.stddevMs(), 0.0),
                mean != null,
                interval.rateLimited(),
                requireNonNullElse(interval.threads(), 0));
    }

    double spanS() {
        return toS - fromS;
    }

    double transactions() {
        return tps * spanS();
    }

    boolean silent() {
        return tps == 0;
    }

    /** Little's law: how many transactions were in progress, on average. */
    double busyClients() {
        return tps * latencyMs / 1000;
    }

    /** The mean squared distance of its latencies from a level. Being faster than the level does not count. */
    double scatterAbout(double levelMs) {
        double aboveMs = Math.max(0, latencyMs - levelMs);
        return stddevMs * stddevMs + aboveMs * aboveMs;
    }
}
