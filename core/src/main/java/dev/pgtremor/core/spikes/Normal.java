package dev.pgtremor.core.spikes;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sliding window of a run's latest undisturbed intervals, and what they were like. Medians are always at hand. Noise
 * and scatter are worked out on demand, so callers test the medians first.
 */
final class Normal {
    final Level tps = new Level();
    final Level latency = new Level();
    private final Level clients = new Level();
    private final Level span = new Level();
    private @Nullable Level scatter;
    private final List<Reading> readings = new ArrayList<>();

    Normal(List<Reading> readings) {
        readings.forEach(this::add);
    }

    void add(Reading reading) {
        if (readings.size() == Thresholds.NORMAL_INTERVALS) {
            Reading oldest = readings.remove(0);
            tps.remove(oldest.tps());
            latency.remove(oldest.latencyMs());
            clients.remove(oldest.busyClients());
            span.remove(oldest.spanS());
        }
        readings.add(reading);
        tps.add(reading.tps());
        latency.add(reading.latencyMs());
        clients.add(reading.busyClients());
        span.add(reading.spanS());
        scatter = null;
    }

    /** Oldest first. */
    List<Reading> readings() {
        return readings;
    }

    /**
     * What the next interval is held against: this, or only its latest intervals if the level has moved on. A slower level
     * must hold in all of them, or the aftermath of one disturbance would hide the next.
     */
    Normal current() {
        int count = Math.min(Thresholds.RECENT_INTERVALS, Math.max(Thresholds.ARMED_AFTER, readings.size() / 2));
        if (readings.size() <= count) {
            return this;
        }
        List<Reading> recent = readings.subList(readings.size() - count, readings.size());
        boolean byLatency = recent.get(0).rateLimited();
        double usual = byLatency ? latency.median() : 1 / tps.median();
        int faster = 0;
        int slower = 0;
        for (Reading reading : recent) {
            double ratio = (byLatency ? reading.latencyMs() : 1 / reading.tps()) / usual;
            faster += ratio < 1 / Thresholds.MOVED_ON ? 1 : 0;
            slower += ratio > Thresholds.MOVED_ON ? 1 : 0;
        }
        return 2 * faster > count || (slower == count && count == Thresholds.RECENT_INTERVALS)
                ? new Normal(recent)
                : this;
    }

    /** Whether there are enough intervals to look for spikes. */
    boolean armed() {
        return readings.size() >= Thresholds.ARMED_AFTER;
    }

    /** The mean squared distance of single latencies from the usual mean, in ms². */
    Level scatter() {
        if (scatter == null) {
            scatter = new Level();
            for (Reading reading : readings) {
                scatter.add(reading.scatterAbout(latency.median()));
            }
        }
        return scatter;
    }

    /** How many clients were busy at once. */
    double clients() {
        return Math.max(1, clients.median());
    }

    /** No tool reports more often than once a second. A log's first interval may be only the end of a period. */
    double periodS() {
        if (readings.size() == 1 || readings.size() == 2) {
            Reading latest = readings.get(readings.size() - 1);
            return Math.max(1, readings.size() == 1 ? latest.toS() : latest.spanS());
        }
        return Math.max(1, span.median());
    }

    int threads() {
        return readings.get(readings.size() - 1).threads();
    }

    boolean betterThan(Normal before, boolean rateLimited) {
        return rateLimited ? latency.median() < before.latency.median() : tps.median() > before.tps.median();
    }

    double stddevMs() {
        return Math.sqrt(scatter().median());
    }

    /** Never less than the standard error of a mean of so few transactions. */
    double latencyNoise(Reading reading) {
        double variation = reading.mean() && latency.median() > 0 ? stddevMs() / latency.median() : 1;
        return Math.max(inflatedNoise(latency), variation / Math.sqrt(expected(reading)));
    }

    /** Never less than that of a Poisson count. */
    double tpsNoise(Reading reading) {
        return Math.max(inflatedNoise(tps), 1 / Math.sqrt(expected(reading)));
    }

    /** Whether so few transactions are expected that one of them can sway the interval's figures. */
    boolean few(Reading reading) {
        return expected(reading) < Thresholds.FEW_TRANSACTIONS;
    }

    /** Whether throughput varies less than half as much as a Poisson count would. */
    boolean regular() {
        return inflatedNoise(tps) < 0.5 / Math.sqrt(tps.median() * periodS());
    }

    /** The level's noise, raised to allow for the few intervals that it was estimated from. */
    double inflatedNoise(Level level) {
        return level.noise() * (1 + Thresholds.FEW_INTERVALS / readings.size());
    }

    private double expected(Reading reading) {
        return Math.max(1, tps.median() * reading.spanS());
    }
}
