package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;

/**
 * One variant against its experiment's baseline, as the fluctuation job has it.
 *
 * @param current false once there is nothing to compare, or the variant has become the baseline
 * @param slots the most points that it has ever had, so that a store can blank those that are gone
 * @param figureSlots the same for its costs, statements and functions together
 */
public record VerdictSnapshot(
        String id,
        long version,
        long timeMs,
        boolean current,
        String experiment,
        int slots,
        Comparison comparison,
        int figureSlots)
        implements Conclusion {
    public VerdictSnapshot {
        requireNonNull(id, "id is missing");
        requireNonNull(experiment, "experiment is missing");
        requireNonNull(comparison, "comparison is missing");
    }

    public VerdictSnapshot(
            String id,
            long version,
            long timeMs,
            boolean current,
            String experiment,
            int slots,
            Comparison comparison) {
        this(
                id,
                version,
                timeMs,
                current,
                experiment,
                slots,
                comparison,
                comparison.costs().size()
                        + comparison.statements().size()
                        + comparison.functions().size());
    }

    @Override
    public VerdictSnapshot stamped(long version, long timeMs) {
        return new VerdictSnapshot(id, version, timeMs, current, experiment, slots, comparison, figureSlots);
    }

    @Override
    public VerdictSnapshot withdrawn() {
        return new VerdictSnapshot(id, version, timeMs, false, experiment, slots, comparison, figureSlots);
    }

    public VerdictSnapshot withAtLeast(int earlierSlots) {
        return new VerdictSnapshot(
                id, version, timeMs, current, experiment, Math.max(slots, earlierSlots), comparison, figureSlots);
    }

    public VerdictSnapshot withSlotsOf(VerdictSnapshot earlier) {
        return new VerdictSnapshot(
                id,
                version,
                timeMs,
                current,
                experiment,
                Math.max(slots, earlier.slots),
                comparison,
                Math.max(figureSlots, earlier.figureSlots));
    }
}
