package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cost, a statement or a function on both sides of a verdict. This is also the JSON of compare.
 *
 * @param unit "us" for a time, "bytes" or "count"; a statement's is for each time that it ran, and all others are per transaction
 * @param part whether it is one of the costs that add up to the latency, on each side and in their change
 * @param changePct null where the baseline has none of it
 * @param intervalPct at the verdict's confidence, for this figure alone; null where the baseline has none, or nothing was repeated
 * @param interval the same for the candidate's figure less the baseline's, in the unit; null where nothing was repeated
 * @param sure whether it changed, with the number of figures that were tried taken into account
 * @param presence set for a function or a statement that only one side has; such a function is never told as the cause
 */
public record Figure(
        String name,
        String unit,
        boolean part,
        double baseline,
        double candidate,
        @Nullable Double changePct,
        @Nullable List<Double> intervalPct,
        @Nullable List<Double> interval,
        boolean sure,
        @Nullable Presence presence) {
    public static final String MICROSECONDS = "us";
    public static final String BYTES = "bytes";
    public static final String COUNT = "count";

    /** The part of the latency that no other part accounts for. */
    public static final String REST = "rest_us";

    public Figure {
        requireNonNull(name, "name is missing");
        requireNonNull(unit, "unit is missing");
    }

    /** A profile cannot tell a function that was added from one that is no longer inlined or was renamed, nor the reverse. */
    public enum Presence implements Labelled {
        NEW,
        GONE,
        /** What one function lost in vanishing, another gained, or the reverse. Both are marked. */
        INLINED
    }

    public double change() {
        return candidate - baseline;
    }
}
