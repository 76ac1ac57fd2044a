package dev.pgtremor.core.causes;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Culprit;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Blames an xmin that stood still while each transaction came to need more work, since no dead row could be removed. */
final class SnapshotRule implements CauseRule {
    /** Dead rows take some seconds to pile up. */
    private static final double LEAST_HELD_S = 3;
    /** The work of a transaction must have grown by this share. */
    private static final double MORE_WORK = 0.15;

    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        SampleWindow server = samples.server;
        double heldS = server.most("xmin_held_s");
        // Dead rows make a lasting change. Without writes no row dies, and the horizon has no age.
        if (heldS < LEAST_HELD_S
                || samples.episode.pauseMs() != null
                || server.most("xmin_age") < server.most("commits_per_s") / 2) {
            return Optional.empty();
        }
        double tps = samples.progress.typical(EpisodeSamples.TPS);
        double pace = Math.max(0.01, 1 - samples.lostS / samples.episode.lengthS());
        double blocks = growth(
                server,
                one -> (one.figure("blocks_hit_per_s") + one.figure("blocks_read_per_s"))
                        / one.figure("commits_per_s"));
        double cpu = tps > 0 ? growth(samples.host, one -> one.figure("server_cpu_pct")) / pace : 1;
        double work = Math.max(blocks, cpu);
        Culprit holder = server.culprit(Culprit.XMIN, one -> one.figureOr("xmin_held_s", 0));
        return holder == null || !(work >= 1 + MORE_WORK)
                ? Optional.empty()
                : Optional.of(new Evidence(
                        "snapshot",
                        Evidence.Basis.SYMPTOM,
                        (1 - 1 / work) * samples.episode.lengthS(),
                        holder,
                        () -> holder.who() + " had held back the xmin horizon for " + Math.round(heldS)
                                + " s, and a transaction took " + Figures.fixed(work, 1) + " times the "
                                + (blocks >= cpu ? "buffers" : "CPU time")));
    }

    /** The episode's mean over the usual level; 0 if either is unknown. */
    private static double growth(SampleWindow window, ToDoubleFunction<TimedSample> figure) {
        double growth = window.during.stream()
                        .mapToDouble(figure)
                        .filter(Double::isFinite)
                        .average()
                        .orElse(0)
                / window.typical(figure);
        return Double.isFinite(growth) ? growth : 0;
    }
}
