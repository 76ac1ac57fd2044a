package dev.pgtremor.core.txlog;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Tells whether a transaction goes on from those before it in one thread's log, or belongs to another thread or run. */
final class LogOrder {
    /** After so long without a line, and no transaction that lasted as long, it is another run. */
    static final long LONGEST_SILENCE_US = 3_600_000_000L;

    /** The latest transaction number is kept for this many clients of a thread. */
    private static final int CLIENT_SLOTS = 1 << 10;

    /** Within a thread, lines are in order but for a step of the clock. */
    static final long DISORDER_US = 250_000;

    /** A longer silence gets a closer look. */
    private static final long USUAL_SILENCE_US = 2_000_000;

    /** What is added to each time since the clock stepped back. */
    long shiftUs;

    /** Epoch time of the latest row; 0 before the first. */
    long latestUs;

    /** A client, and then its number. */
    private final long[] slots = new long[2 * CLIENT_SLOTS];

    private long clients;

    LogOrder() {
        restart();
    }

    void restart() {
        Arrays.fill(slots, -1);
        latestUs = 0;
        shiftUs = 0;
    }

    /**
     * Notes a transaction, and returns how many it stands for: more than one where the log is sampled. If it does not plainly go
     * on from the others, notes nothing and returns a negative number.
     */
    long stride(long client, long number, long timeUs) {
        long stepUs = latestUs == 0 ? 0 : timeUs - latestUs;
        int slot = 2 * ((int) client & (CLIENT_SLOTS - 1));
        boolean known = slots[slot] == client;
        long stride = known ? number - slots[slot + 1] : 1;
        if (stride < 0 || stepUs < -DISORDER_US || stepUs > USUAL_SILENCE_US) {
            return -1;
        }
        if (!known) {
            clients++;
            slots[slot] = client;
        }
        slots[slot + 1] = number;
        latestUs = timeUs;
        return stride;
    }

    /** Whether this client has been seen. */
    boolean knows(long client) {
        return slots[2 * ((int) client & (CLIENT_SLOTS - 1))] == client;
    }

    /** Whether this client has been seen with a higher number, as when another run begins. */
    boolean isPast(long client, long number) {
        return knows(client) && number < slots[2 * ((int) client & (CLIENT_SLOTS - 1)) + 1];
    }

    /** Null where there are too many to tell apart. */
    @Nullable
    Long clients() {
        return clients < CLIENT_SLOTS ? clients : null;
    }
}
