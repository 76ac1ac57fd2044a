package dev.pgtremor.core.causes;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Culprit;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Blames a lock that another session held, or any lock but a row's. */
final class LockRule implements CauseRule {
    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        WaitTimes waits = samples.waits;
        if (waits.peak(WaitKind.TABLE_LOCK, WaitKind.ROW_LOCK) == 0) {
            return Optional.empty();
        }
        Culprit blocker = blocker(samples, Culprit.BLOCKER);
        double atTablesS = waits.stoodS(WaitKind.TABLE_LOCK);
        if (blocker != null) {
            // At a run's start nothing is usual yet, but a queue behind another session needs no comparison.
            if (Double.isNaN(waits.window.typical(one -> waits.backends(one, WaitKind.TABLE_LOCK)))) {
                atTablesS = waits.window.seconds(one -> waits.backends(one, WaitKind.TABLE_LOCK) / waits.clients);
            }
            double stoodS = Math.max(atTablesS, waits.stoodS(WaitKind.TABLE_LOCK, WaitKind.ROW_LOCK));
            return Optional.of(
                    new Evidence("lock", Evidence.Basis.STANDSTILL, stoodS, blocker, () -> heldBy(blocker, waits)));
        }
        // Where the benchmark takes such locks itself, their queue grows with any other trouble.
        boolean own = atTablesS > 0 && waits.window.typical(one -> waits.backends(one, WaitKind.TABLE_LOCK)) > 0;
        return Optional.of(new Evidence(
                "lock",
                own ? Evidence.Basis.SYMPTOM : Evidence.Basis.STANDSTILL,
                atTablesS,
                null,
                () -> waits.describe(WaitKind.TABLE_LOCK)));
    }

    /** Of several, the one of the sample with the longest queue. */
    static @Nullable Culprit blocker(EpisodeSamples samples, String role) {
        return samples.server.culprit(role, one -> {
            TimedSample waits = samples.waits.window.beside(one);
            return waits == null ? 0 : samples.waits.backends(waits, WaitKind.TABLE_LOCK, WaitKind.ROW_LOCK);
        });
    }

    private static String heldBy(Culprit blocker, WaitTimes waits) {
        boolean table = waits.peak(WaitKind.TABLE_LOCK) > 0;
        String event = waits.commonest(table ? WaitKind.TABLE_LOCK : WaitKind.ROW_LOCK);
        String relation = blocker.relation();
        String what = relation == null
                ? "a lock"
                : (table || event.equals("Lock:extend") ? "" : "rows of ") + Figures.printable(relation);
        return waits.ofAll(Math.min(waits.clients, waits.peak(WaitKind.TABLE_LOCK, WaitKind.ROW_LOCK))) + " waited for "
                + what + ", held by " + blocker.who() + ", on " + event;
    }
}
