package dev.pgtremor.sweep.running;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.producers.pgbench.PgbenchInTurns;
import dev.pgtremor.producers.turns.TurnLength;
import dev.pgtremor.sweep.plan.Paired;
import dev.pgtremor.sweep.turns.Contender;
import dev.pgtremor.sweep.turns.Switch;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** Lets each side run alone for a moment, to find how long its turns must be. */
final class TurnProbe {
    private static final Duration LENGTH = Duration.ofMillis(500);

    /** A transaction that is still going after this is far too long for any turn. */
    private static final Duration TIME_TO_END = Duration.ofSeconds(5);

    private static final int KILLED = 137;

    /** Turns are lengthened in steps of this, so that noise does not give each study a length of its own. */
    private static final long STEP_MS = 10;

    private TurnProbe() {}

    /** Fails if no turn is long enough, or if a stopped side would hold locks that the other needs. */
    static Duration turn(List<PairedSide> sides, Duration shortest, Switch signals, Interruption interruption) {
        PairedSide first = sides.get(0);
        PairedSide second = sides.get(1);
        boolean sameDatabase = !first.ownServer()
                && first.postmaster == second.postmaster
                && Objects.equals(
                        first.environment().get("PGDATABASE"),
                        second.environment().get("PGDATABASE"));
        long turnMs = shortest.toMillis();
        for (PairedSide side : sides) {
            Contender alone = side.start(signals);
            if (!sameDatabase) {
                interruption.pause(LENGTH);
            } else if (side.writes(LENGTH)) {
                throw PairedChecks.sharing(
                        first.variant,
                        second.variant,
                        "database",
                        "a stopped side would hold row locks that the other waits for");
            }
            boolean wasAlive = alone.alive();
            alone.release();
            boolean tooLong = alone.awaitEnd(TIME_TO_END) == KILLED && wasAlive;
            Duration straddler = tooLong ? TIME_TO_END : straddler(side, alone);
            Duration needed = straddler.multipliedBy(TurnLength.SETTLING_PARTS);
            if (needed.compareTo(Paired.LONGEST_TURN) > 0) {
                throw PairedChecks.cannot("the transactions of " + side.variant.name() + " take "
                        + (tooLong ? "over " : "about ") + Figures.rounded((double) straddler.toMillis())
                        + " ms, and a turn must hold ten of them in at most " + Paired.LONGEST_TURN.toSeconds()
                        + " s; shorten them, as fewer clients or more CPUs may, or use 'design: interleaved'");
            }
            turnMs = Math.max(turnMs, (needed.toMillis() + STEP_MS / 2) / STEP_MS * STEP_MS);
        }
        return Duration.ofMillis(turnMs);
    }

    private static Duration straddler(PairedSide side, Contender ended) {
        try {
            return TurnLength.straddler(
                    ended.logs(),
                    side.shares().stream()
                            .mapToInt(PgbenchInTurns.Share::clients)
                            .sum());
        } catch (IOException e) {
            throw Failure.unreachable("cannot read pgbench's log (" + Failure.reason(e) + ")", e);
        }
    }
}
