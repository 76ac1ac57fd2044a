package dev.pgtremor.core.output;

import dev.pgtremor.core.events.Interval;

/**
 * A progress line before its place in the run is known.
 *
 * @param stampS its end as printed: seconds since the start, or epoch seconds
 * @param figures an interval whose times are still zero
 */
public record ProgressLine(double stampS, Interval figures) {
    /** No run lasts ten years, and no log is from before 1980. */
    private static final double EPOCH_STAMPS_FROM = 3.2e8;

    boolean epoch() {
        return stampS > EPOCH_STAMPS_FROM;
    }
}
