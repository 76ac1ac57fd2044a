package dev.pgtremor.producers.turns;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The clock of one side of a paired block, which stands still during the other side's turns. One thread begins and ends the
 * turns, and any other may read it. All times that it takes are those of {@link System#nanoTime}.
 */
public final class TurnClock extends Clock {
    /** A look at the server takes less than this. A later one could find the benchmark stopped. */
    private static final long TIME_TO_LOOK_NANOS = 2_000_000;

    /**
     * A turn that is over. A switch takes time, and the side was continued somewhere between its request and its end.
     *
     * @param requestedNanos when the switch to this side was requested
     * @param fromNanos when that switch was over
     * @param countedFromNanos when the side had settled
     * @param countedToNanos when the next switch was requested
     * @param toNanos when that switch was over
     * @param ownNanos what the side's clock showed at the turn's start
     */
    public record Turn(
            long requestedNanos,
            long fromNanos,
            long countedFromNanos,
            long countedToNanos,
            long toNanos,
            long ownNanos) {
        long countedNanos() {
            return Math.max(0, countedToNanos - countedFromNanos);
        }
    }

    private final Instant zero;
    private final long zeroNanos;
    private final List<Turn> turns = new ArrayList<>();
    /** The turn in progress, with the end that is planned for it. */
    private @Nullable Turn current;

    private long ownNanos;
    private boolean finished;

    public TurnClock() {
        this(Instant.now(), System.nanoTime());
    }

    TurnClock(Instant zero, long zeroNanos) {
        this.zero = zero;
        this.zeroNanos = zeroNanos;
    }

    /** Begins a turn whose first {@code settleNanos} do not count. */
    public synchronized void begin(long requestedNanos, long fromNanos, long settleNanos, long lengthNanos) {
        long dueNanos = fromNanos + lengthNanos;
        current = new Turn(requestedNanos, fromNanos, fromNanos + settleNanos, dueNanos, dueNanos, ownNanos);
        notifyAll();
    }

    /** Ends the turn, with the times between which the side was stopped. */
    public synchronized void end(long requestedNanos, long toNanos) {
        Turn begun = current;
        if (begun != null) {
            turns.add(new Turn(
                    begun.requestedNanos(),
                    begun.fromNanos(),
                    begun.countedFromNanos(),
                    requestedNanos,
                    toNanos,
                    ownNanos));
            ownNanos += toNanos - begun.fromNanos();
            current = null;
        }
    }

    /** No further turn will come. */
    public synchronized void finish() {
        finished = true;
        notifyAll();
    }

    /** The time that the side has had. */
    public synchronized long nanos() {
        return ownNanos + (current == null ? 0 : System.nanoTime() - current.fromNanos());
    }

    /** Those that are over. */
    public synchronized List<Turn> turns() {
        return List.copyOf(turns);
    }

    /**
     * Waits until the side has had so much time, has settled in a turn, and will go on for long enough to be looked at. Returns
     * false if its turns are over before that.
     */
    public synchronized boolean await(long wantedNanos) throws InterruptedException {
        while (!finished) {
            Turn turn = current;
            long now = System.nanoTime();
            long dueNanos =
                    turn == null ? now : Math.max(turn.countedFromNanos(), turn.fromNanos() + wantedNanos - ownNanos);
            if (turn == null || Math.max(now, dueNanos) > turn.toNanos() - TIME_TO_LOOK_NANOS) {
                wait();
            } else if (now < dueNanos) {
                TimeUnit.NANOSECONDS.timedWait(this, dueNanos - now);
            } else {
                return true;
            }
        }
        return false;
    }

    /** The epoch time at which the clock showed zero. */
    public long zeroMs() {
        return zero.toEpochMilli();
    }

    @Override
    public Instant instant() {
        return zero.plusNanos(nanos());
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        throw new UnsupportedOperationException("a side's clock has no zone");
    }

    /** Null if that turn is not over. */
    synchronized @Nullable Turn turn(int index) {
        return index >= 0 && index < turns.size() ? turns.get(index) : null;
    }

    /** The real epoch time, as pgbench logs it. */
    long epochUs(long nanos) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, zero) + (nanos - zeroNanos) / 1000;
    }
}
