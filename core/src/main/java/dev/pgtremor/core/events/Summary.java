package dev.pgtremor.core.events;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What the tool said of the run as a whole. Every run that was read to its end has one, with nulls for what went unsaid.
 *
 * @param tps without connection time, where the tool tells the two apart
 */
public record Summary(
        @Nullable String tool,
        @Nullable String toolVersion,
        Parameters parameters,
        @Nullable Double durationS,
        @Nullable Long transactions,
        @Nullable Long failed,
        @Nullable Double tps,
        @Nullable Double tpsWithConnecting,
        @Nullable Double connectMs,
        @Nullable Double latencyMs,
        @Nullable Double stddevMs,
        @Nullable Double percentileMs,
        @Nullable Integer percentile)
        implements Payload {
    public Summary {
        requireNonNull(parameters, "parameters is missing");
    }

    /** Whether the tool got as far as its closing figures. With no transactions it prints no tps. */
    public boolean whole() {
        return tps != null || (transactions != null && transactions == 0);
    }
}
