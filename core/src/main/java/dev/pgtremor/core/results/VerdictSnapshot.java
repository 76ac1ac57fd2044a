package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;

/**
 * One variant against its experiment's baseline, as the fluctuation job has it.
 *
 * @param current false once there is nothing to compare, or the variant has become the baseline
 * @param slots the most points that it has ever had, so that a store can blank those that are gone
 */
public record VerdictSnapshot(
        String id, long version, long timeMs, boolean current, String experiment, int slots, Comparison comparison)
        implements Conclusion {
    public VerdictSnapshot {
        requireNonNull(id, "id is missing");
        requireNonNull(experiment, "experiment is missing");
        requireNonNull(comparison, "comparison is missing");
    }

    @Override
    public VerdictSnapshot stamped(long version, long timeMs) {
        return new VerdictSnapshot(id, version, timeMs, current, experiment, slots, comparison);
    }

    @Override
    public VerdictSnapshot withdrawn() {
        return new VerdictSnapshot(id, version, timeMs, false, experiment, slots, comparison);
    }

    public VerdictSnapshot withAtLeast(int earlierSlots) {
        return new VerdictSnapshot(id, version, timeMs, current, experiment, Math.max(slots, earlierSlots), comparison);
    }
}
