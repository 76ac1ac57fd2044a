package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.events.Parameters;
import org.jspecify.annotations.Nullable;

/**
 * The runs of one variant with the same revision and parameters.
 *
 * @param runs those that count: complete, and not excluded
 * @param cvPct the sample standard deviation of tps, over its mean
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
        @Nullable Double stddevMs) {
    public SeriesSummary {
        requireNonNull(variant, "variant is missing");
        requireNonNull(parameters, "parameters is missing");
    }
}
