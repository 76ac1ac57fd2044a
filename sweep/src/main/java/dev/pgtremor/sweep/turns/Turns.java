package dev.pgtremor.sweep.turns;

import dev.pgtremor.producers.turns.TurnClock;
import dev.pgtremor.producers.turns.TurnLength;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives two stopped sides turns, until each has had the same time.
 *
 * <p>The order is A B B A, A B B A and so on, with each letter half a turn, so a steady drift of the machine favours neither.
 * Each round has a length of its own, so nothing periodic can keep falling on one side. A side whose client has died drops out,
 * and the other goes on alone.
 */
public final class Turns {
    /** Rounds are up to this much shorter or longer than their mean. */
    private static final double JITTER = 0.25;

    /** A side, with the clock that counts its turns. */
    public record Seat(Contender side, TurnClock clock) {}

    private final Switch signals;
    private final long turnNanos;
    private final BooleanSupplier interrupted;
    private volatile @Nullable Seat running;

    public Turns(Switch signals, Duration turn, BooleanSupplier interrupted) {
        this.signals = signals;
        turnNanos = turn.toNanos();
        this.interrupted = interrupted;
    }

    /** Whether it is this side's turn just now. */
    public boolean isOf(Contender side) {
        Seat seat = running;
        return seat != null && seat.side() == side;
    }

    /** Returns with both sides' clients stopped, and their clocks finished. */
    public void take(Seat first, Seat second, Duration each) {
        long eachNanos = each.toNanos();
        try {
            signals.change(first.side().toStop(), List.of());
            signals.change(second.side().toStop(), List.of());
            for (long dueNanos = 0; dueNanos < eachNanos && !interrupted.getAsBoolean(); ) {
                long roundNanos = Math.round(
                        (double) turnNanos * ThreadLocalRandom.current().nextDouble(1 - JITTER, 1 + JITTER));
                roundNanos = eachNanos - dueNanos - roundNanos < turnNanos / 2 ? eachNanos - dueNanos : roundNanos;
                give(first, dueNanos + roundNanos / 2);
                dueNanos += roundNanos;
                give(second, dueNanos);
            }
            give(first, eachNanos);
            switchTo(null, 0);
            first.side().continueServer();
            second.side().continueServer();
        } finally {
            first.clock().finish();
            second.clock().finish();
        }
    }

    /** A side that is ahead, because a switch came late, still gets a turn that is long enough to count. */
    private void give(Seat seat, long untilNanos) {
        if (!seat.side().alive() || interrupted.getAsBoolean()) {
            return;
        }
        long lengthNanos = Math.max(turnNanos / 4, untilNanos - seat.clock().nanos());
        long endNanos = switchTo(seat, lengthNanos) + lengthNanos;
        for (long left = lengthNanos; left > 0; left = endNanos - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    /** Returns the time at which the switch was over. */
    private long switchTo(@Nullable Seat next, long lengthNanos) {
        Seat last = running;
        List<Long> toStop = last == null ? List.of() : last.side().toStop();
        List<Long> toContinue = next == null ? List.of() : next.side().toContinue();
        running = null;
        long requestedNanos = System.nanoTime();
        signals.change(toStop, toContinue);
        long doneNanos = System.nanoTime();
        if (last != null) {
            last.clock().end(requestedNanos, doneNanos);
        }
        if (next != null) {
            next.clock().begin(requestedNanos, doneNanos, turnNanos / TurnLength.SETTLING_PARTS, lengthNanos);
        }
        running = next;
        return doneNanos;
    }
}
