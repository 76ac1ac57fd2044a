package dev.pgtremor.core.causes;

import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Blames the kind of wait in which the backends lost the most time. */
final class WaitRule implements CauseRule {
    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        WaitTimes waits = samples.waits;
        return Stream.of(
                        symptom("wal", samples.disk.lostS(WaitKind.WAL), samples, WaitKind.WAL),
                        symptom("io", samples.disk.lostS(WaitKind.IO), samples, WaitKind.IO),
                        symptom("lwlock", waits.lostS(WaitKind.LWLOCK), samples, WaitKind.LWLOCK),
                        ReplicationRule.evidence(samples, Evidence.Basis.SYMPTOM, waits.lostS(WaitKind.REPLICATION)))
                .max(Comparator.comparingDouble(Evidence::explainedS));
    }

    /** In any slowdown a transaction spends longer everywhere. That is worth a word only if the queue grew, or if it is most of the loss. */
    private static Evidence symptom(String cause, double lostS, EpisodeSamples samples, WaitKind kind) {
        boolean telling = lostS > 0 && (lostS >= Attribution.MOST * samples.lostS || samples.waits.stoodS(kind) > 0);
        return new Evidence(
                cause, Evidence.Basis.SYMPTOM, telling ? lostS : 0, null, () -> samples.waits.describe(kind));
    }
}
