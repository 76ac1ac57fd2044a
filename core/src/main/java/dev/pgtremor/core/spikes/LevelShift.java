package dev.pgtremor.core.spikes;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** Finds a change of level that is too small to be a spike, or is for the better, but that stays. */
final class LevelShift {
    private LevelShift() {}

    /** Rules out most stretches without sorting anything: half of the earlier readings must lie beyond all later ones. */
    static boolean possible(List<Reading> earlier, List<Reading> later) {
        ToDoubleFunction<Reading> figure = later.get(0).rateLimited() ? Reading::latencyMs : Reading::tps;
        double lowest = Double.MAX_VALUE;
        double highest = 0;
        for (Reading reading : later) {
            lowest = Math.min(lowest, figure.applyAsDouble(reading));
            highest = Math.max(highest, figure.applyAsDouble(reading));
        }
        int above = 0;
        int below = 0;
        for (Reading reading : earlier) {
            above += figure.applyAsDouble(reading) > highest ? 1 : 0;
            below += figure.applyAsDouble(reading) < lowest ? 1 : 0;
        }
        return 2 * Math.max(above, below) >= earlier.size();
    }

    /** Whether all of the later readings lie to one side of the normal, and by enough. */
    static boolean between(Normal normal, List<Reading> later) {
        Reading first = later.get(0);
        double noise = first.rateLimited()
                ? normal.latencyNoise(first)
                : Math.max(normal.inflatedNoise(normal.tps), first.mean() ? normal.latencyNoise(first) : 0);
        double least = first.rateLimited()
                ? Thresholds.RATE_LIMITED_STEP
                : Math.min(Thresholds.WANDER, Math.max(Thresholds.LEAST_STEP, Thresholds.WANDER_SIGMAS * noise));
        double threshold = Math.max(least, Thresholds.STEP_SIGMAS * noise);
        double[] steps = later.stream()
                .mapToDouble(reading -> slowdown(normal, reading))
                .sorted()
                .toArray();
        double typical = steps[steps.length / 2];
        double smallest = typical > 0 ? steps[0] : -steps[steps.length - 1];
        return Math.abs(typical) > threshold && smallest > threshold * 2 / 3;
    }

    /** At full speed, latency and throughput must agree: when clients leave, only one of them moves that way. */
    private static double slowdown(Normal normal, Reading reading) {
        double rise = normal.latency.rise(reading.latencyMs());
        double fall = -normal.tps.rise(reading.tps());
        if (reading.rateLimited()) {
            return rise;
        }
        if (!reading.mean()) {
            return reading.threads() == normal.threads() ? fall : 0;
        }
        return rise * fall <= 0 ? 0 : Math.copySign(Math.min(Math.abs(rise), Math.abs(fall)), rise);
    }
}
