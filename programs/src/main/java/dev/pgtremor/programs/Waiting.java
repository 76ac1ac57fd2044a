package dev.pgtremor.programs;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for something in another process, which can only be polled. */
public final class Waiting {
    private static final long POLL_MS = 40;

    private Waiting() {}

    /** Returns whether the condition came true in time. */
    public static boolean until(Duration limit, BooleanSupplier condition) {
        long deadline = System.nanoTime() + limit.toNanos();
        try {
            while (!condition.getAsBoolean()) {
                if (System.nanoTime() - deadline > 0) {
                    return false;
                }
                Thread.sleep(POLL_MS);
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
