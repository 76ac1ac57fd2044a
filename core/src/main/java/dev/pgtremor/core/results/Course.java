package dev.pgtremor.core.results;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How a run went, beyond its headline figures.
 *
 * @param stageTps its mean throughput up to 5, 10, 20, 40... seconds
 * @param tpsCvPct how much its throughput varied between intervals
 * @param stalledS time in which no transaction completed
 * @param waits the mean number of backends in each wait event
 */
public record Course(
        boolean rateLimited,
        List<Double> stageTps,
        @Nullable Double tpsCvPct,
        double stalledS,
        @Nullable Long samplePeriodMs,
        @Nullable Double stealPct,
        Map<String, Double> waits) {
    /** The first stage ends after this many seconds, and each later one at twice the time of the one before. */
    public static final double FIRST_STAGE_S = 5;

    public static final Course UNKNOWN = new Course(false, List.of(), null, 0, null, null, Map.of());

    public Course {
        stageTps = List.copyOf(stageTps);
        waits = Collections.unmodifiableSortedMap(new TreeMap<>(waits));
    }

    public static double stageEndS(int stage) {
        return Math.scalb(FIRST_STAGE_S, stage);
    }
}
