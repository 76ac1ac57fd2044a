package dev.pgtremor.core.causes;

import dev.pgtremor.core.events.Culprit;
import java.util.Optional;

/** Blames vacuums at work. One that sleeps off its cost limit does no harm, and is not sampled as working. */
final class VacuumRule implements CauseRule {
    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        return working(samples).map(rise -> {
            Culprit vacuum = samples.server.culprit(Culprit.VACUUM, rise::excess);
            return new Evidence(
                    "vacuum",
                    Evidence.Basis.CONTENTION,
                    samples.cpu.takenByTasksS(samples.server, rise::excess)
                            + samples.disk.causedByServerS(rise.excess()),
                    vacuum,
                    () -> "vacuums at work rose " + rise.fromTo() + " on average"
                            + (vacuum == null ? "" : ", led by " + vacuum.who()));
        });
    }

    /** Older samples also count a vacuum that waits for a lock. */
    static Optional<Rise> working(EpisodeSamples samples) {
        boolean apart = samples.server.has("others_working");
        return samples.server.rise(
                one -> apart ? one.figureOr("vacuums_working", 0) : one.figure("vacuums_busy"), CheckpointRule.BUSIER);
    }
}
