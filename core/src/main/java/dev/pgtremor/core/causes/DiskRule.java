package dev.pgtremor.core.causes;

import java.util.Optional;

/** Blames a disk that got busier while tasks waited for it. */
final class DiskRule implements CauseRule {
    /** In points of the time. A disk is often half busy with no one waiting for it. */
    private static final double MORE_PCT = 30;

    @Override
    public Optional<Evidence> weigh(Samples samples) {
        return samples.host().rise("disk_busy_pct").exceeds(MORE_PCT)
                ? samples.host().rise("pressure_io_pct").evidence("io", MORE_PCT)
                : Optional.empty();
    }

    @Override
    public String describe(Evidence evidence) {
        return "the time that tasks waited for a disk rose " + evidence.fromTo() + "%";
    }
}
