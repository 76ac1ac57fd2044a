package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.events.RunStart;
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
 * @param waits the mean number of the benchmark's backends in each wait event
 * @param waitLooks how many looks at the server that rests on; null for one a sample
 * @param latencies of the whole run, where it wrote a log
 * @param neverStarted the tool gave up before its first transaction, as when its connection is refused
 * @param conditions null while it runs, and where nothing was sampled
 */
public record Course(
        RunStart.Origin origin,
        boolean rateLimited,
        List<Double> stageTps,
        @Nullable Double tpsCvPct,
        double stalledS,
        @Nullable Long samplePeriodMs,
        @Nullable Double stealPct,
        Map<String, Double> waits,
        @Nullable Long waitLooks,
        @Nullable Latencies latencies,
        boolean neverStarted,
        @Nullable Conditions conditions) {
    /** The first stage ends after this many seconds, and each later one at twice the time of the one before. */
    public static final double FIRST_STAGE_S = 5;

    public static final Course UNKNOWN =
            new Course(RunStart.Origin.IMPORTED, false, List.of(), null, 0, null, null, Map.of());

    public Course {
        requireNonNull(origin, "origin is missing");
        stageTps = List.copyOf(stageTps);
        waits = Collections.unmodifiableSortedMap(new TreeMap<>(waits));
    }

    public Course(
            RunStart.Origin origin,
            boolean rateLimited,
            List<Double> stageTps,
            @Nullable Double tpsCvPct,
            double stalledS,
            @Nullable Long samplePeriodMs,
            @Nullable Double stealPct,
            Map<String, Double> waits) {
        this(origin, rateLimited, stageTps, tpsCvPct, stalledS, samplePeriodMs, stealPct, waits, null, null);
    }

    public Course(
            RunStart.Origin origin,
            boolean rateLimited,
            List<Double> stageTps,
            @Nullable Double tpsCvPct,
            double stalledS,
            @Nullable Long samplePeriodMs,
            @Nullable Double stealPct,
            Map<String, Double> waits,
            @Nullable Long waitLooks,
            @Nullable Latencies latencies) {
        this(
                origin,
                rateLimited,
                stageTps,
                tpsCvPct,
                stalledS,
                samplePeriodMs,
                stealPct,
                waits,
                waitLooks,
                latencies,
                false,
                null);
    }

    public Course withStalledS(double seconds) {
        return new Course(
                origin,
                rateLimited,
                stageTps,
                tpsCvPct,
                seconds,
                samplePeriodMs,
                stealPct,
                waits,
                waitLooks,
                latencies,
                neverStarted,
                conditions);
    }

    /** A replay under new times, which enters no series. */
    public boolean retimed() {
        return origin.speed() != null;
    }

    /** How many of the run's seconds pass in one on the clock. */
    public double speed() {
        return requireNonNullElse(origin.speed(), 1.0);
    }

    public static double stageEndS(int stage) {
        return Math.scalb(FIRST_STAGE_S, stage);
    }
}
