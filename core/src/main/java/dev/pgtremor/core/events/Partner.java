package dev.pgtremor.core.events;

import org.jspecify.annotations.Nullable;

/**
 * The result of the other side of a run's {@link Block}, if that side finished. It travels with the run, so that a history
 * of ratios to a reference build outlives the reference's own runs.
 *
 * @param cpuUs the CPU time of its client and server for one transaction
 */
public record Partner(
        @Nullable String revision, double tps, @Nullable Double cpuUs) implements Payload {
    public Partner {
        if (!(tps > 0 && Double.isFinite(tps))) {
            throw new IllegalArgumentException("the other side's tps is out of range");
        }
    }

    public Partner(@Nullable String revision, double tps) {
        this(revision, tps, null);
    }
}
