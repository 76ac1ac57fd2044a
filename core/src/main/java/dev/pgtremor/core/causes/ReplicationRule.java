package dev.pgtremor.core.causes;

import dev.pgtremor.core.events.Culprit;
import java.util.Optional;

/** Blames commits that waited for a synchronous standby. */
final class ReplicationRule implements CauseRule {
    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        WaitTimes waits = samples.waits;
        double stoodS = waits.stoodS(WaitKind.REPLICATION);
        return stoodS > 0 ? Optional.of(evidence(samples, Evidence.Basis.STANDSTILL, stoodS)) : Optional.empty();
    }

    static Evidence evidence(EpisodeSamples samples, Evidence.Basis basis, double explainedS) {
        SampleWindow server = samples.server;
        Culprit standby = server.culprit(Culprit.STANDBY, one -> one.figureOr("replication_lag_ms", 0));
        boolean absent = server.has("sync_standbys") && server.most("sync_standbys") == 0;
        return new Evidence(
                "replication",
                basis,
                explainedS,
                standby,
                () -> samples.waits.describe(WaitKind.REPLICATION)
                        + (standby != null
                                ? ", for " + standby.who()
                                : absent ? ", and no synchronous standby was connected" : ""));
    }
}
