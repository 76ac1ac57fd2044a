package dev.pgtremor.producers.replay;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.transport.Background;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.LongSupplier;

/** Waits for the pipeline for as long as it advances, however slowly. */
final class ProgressWatch {
    private static final Duration POLL = Duration.ofMillis(100);

    /** Time enough for InfluxDB or a job to restart. */
    private static final Duration STUCK = Duration.ofSeconds(90);

    private ProgressWatch() {}

    /** Returns when nothing remains, and fails when what remains has stopped changing. */
    static void awaitZero(LongSupplier remaining, LongSupplier nanos) {
        long changedNanos = nanos.getAsLong();
        long before = -1;
        for (long left = remaining.getAsLong(); left > 0; left = remaining.getAsLong()) {
            if (left != before) {
                before = left;
                changedNanos = nanos.getAsLong();
            } else if (nanos.getAsLong() - changedNanos > STUCK.toNanos()) {
                throw Failure.unreachable("the pipeline has not advanced for " + STUCK.toSeconds() + " s, with "
                        + Figures.count(left, "record") + " to go; see 'pgtremor status'");
            }
            if (!Background.sleep(POLL)) {
                throw new CancellationException("the replay was interrupted");
            }
        }
    }
}
