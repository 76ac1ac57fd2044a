package dev.pgtremor.producers.live;

import dev.pgtremor.core.output.OutputParser;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Bounds the output that waits for the run's writer.
 *
 * <p>Only a flood fills it, such as pgbench's debugging output. Then chatter is counted instead of kept, so that the
 * benchmark need not wait. Lines with figures or errors are never dropped: they are few, and have room of their own.
 */
final class OutputBudget {
    private static final int CHATTER_BYTES = 12 << 20;
    private static final int RESERVE_BYTES = 4 << 20;
    private static final int BYTES_PER_LINE = 100;

    private final Semaphore room = new Semaphore(CHATTER_BYTES + RESERVE_BYTES);
    private final AtomicLong dropped = new AtomicLong();

    /** Returns whether to keep the line. */
    boolean take(String line) {
        if (room.availablePermits() < RESERVE_BYTES && !OutputParser.means(line)) {
            dropped.incrementAndGet();
            return false;
        }
        room.acquireUninterruptibly(cost(line));
        return true;
    }

    void giveBack(String line) {
        room.release(cost(line));
    }

    long dropped() {
        return dropped.get();
    }

    private static int cost(String line) {
        return BYTES_PER_LINE + line.length();
    }
}
