package dev.pgtremor.core.causes;

import dev.pgtremor.core.events.Culprit;
import java.util.Optional;

/** Blames a longer queue for rows. If the benchmark's own backend was at its head, whatever held that one up is the cause. */
final class RowLockRule implements CauseRule {
    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        WaitTimes waits = samples.waits;
        boolean deadlock = samples.server.most("deadlocks") > 0;
        boolean ownQueue = !deadlock && LockRule.blocker(samples, Culprit.OWN_BLOCKER) != null;
        return Optional.of(new Evidence(
                "lock",
                ownQueue ? Evidence.Basis.OBSERVATION : Evidence.Basis.SYMPTOM,
                waits.stoodS(WaitKind.ROW_LOCK),
                null,
                () -> waits.describe(WaitKind.ROW_LOCK)
                        + (deadlock ? ", and there was a deadlock" : ownQueue ? ", behind one of their own" : "")));
    }
}
