package dev.pgtremor.core.spikes;

import dev.pgtremor.core.stats.Sample;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Finds a change of level that is too small to be a spike, or is for the better, but that stays. */
final class LevelShift {
    /** A step is measured between the medians of this many intervals on either side. */
    private static final int SIDE = 3;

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

    /** Whether the level changed from one interval to the next, somewhere in or just before the later readings. */
    static boolean sudden(Normal before, List<Reading> all) {
        double[] slowdowns = all.stream()
                .skip(Math.max(0, all.size() - 2L * Thresholds.SHIFT_INTERVALS))
                .mapToDouble(reading -> reading.rateLimited()
                        ? before.latency.rise(reading.latencyMs())
                        : -before.tps.rise(reading.tps()))
                .toArray();
        double change = Sample.median(
                Arrays.stream(slowdowns, slowdowns.length - Thresholds.SHIFT_INTERVALS, slowdowns.length));
        return IntStream.rangeClosed(SIDE, slowdowns.length - SIDE)
                .mapToDouble(at -> Sample.median(Arrays.stream(slowdowns, at, at + SIDE))
                        - Sample.median(Arrays.stream(slowdowns, at - SIDE, at)))
                .anyMatch(step -> step / change >= Thresholds.SUDDEN_SHARE);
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
