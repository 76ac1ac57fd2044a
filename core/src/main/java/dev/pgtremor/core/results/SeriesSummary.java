package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.events.Parameters;
import org.jspecify.annotations.Nullable;

/**
 * The runs of one variant with the same revision and parameters.
 *
 * @param runs those that count: complete, and not excluded
 * @param meanTps the arithmetic mean, like those of the latency and its standard deviation
 * @param cvPct the sample standard deviation of tps, over that mean
 * @param geomeanTps the geometric mean, which verdicts use and which is the one to show; null in older records
 * @param geomeanLatencyMs the same of the latency
 */
public record SeriesSummary(
        String variant,
        @Nullable String revision,
        Parameters parameters,
        int runs,
        int failed,
        @Nullable Double meanTps,
        @Nullable Double cvPct,
        @Nullable Double latencyMs,
        @Nullable Double stddevMs,
        @Nullable Double geomeanTps,
        @Nullable Double geomeanLatencyMs) {
    public SeriesSummary {
        requireNonNull(variant, "variant is missing");
        requireNonNull(parameters, "parameters is missing");
    }

    /** One whose geometric means are unknown. */
    public SeriesSummary(
            String variant,
            @Nullable String revision,
            Parameters parameters,
            int runs,
            int failed,
            @Nullable Double meanTps,
            @Nullable Double cvPct,
            @Nullable Double latencyMs,
            @Nullable Double stddevMs) {
        this(variant, revision, parameters, runs, failed, meanTps, cvPct, latencyMs, stddevMs, null, null);
    }
}
