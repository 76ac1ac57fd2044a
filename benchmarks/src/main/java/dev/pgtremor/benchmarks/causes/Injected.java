package dev.pgtremor.benchmarks.causes;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The truth about one fault, or a pair. Times are seconds since the run began.
 *
 * @param lock null unless one of the faults was a lock
 */
record Injected(
        List<Fault> faults,
        double fromS,
        double toS,
        @Nullable HeldLock lock) {
    record HeldLock(long pid, long heldMs) {}

    /** What is kept beside a run's archive. */
    record Truth(String server, List<String> command, List<Injected> injected) {}
}
