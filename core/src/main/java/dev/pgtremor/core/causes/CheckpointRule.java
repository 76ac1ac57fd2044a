package dev.pgtremor.core.causes;

import java.util.Optional;
import java.util.function.Supplier;

/** Blames a checkpoint's phases. A spread checkpoint is nearly always in progress, so that alone is no evidence. */
final class CheckpointRule implements CauseRule {
    /** A background process must work for this much more of the time: at ten looks a second, more than one by chance. */
    static final double BUSIER = 0.18;
    /** Full-page writes multiply the WAL of a transaction many times over. */
    private static final double WAL_BURST = 3;

    private static final double FEWEST_FULL_PAGES_PER_S = 100;
    /** The share of the throughput that so much more WAL can cost, even where no wait shows it. */
    private static final double COST_OF_A_BURST = 0.4;

    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        return busy(samples).map(busy -> atWork(samples, busy)).or(() -> fullPages(samples));
    }

    static Optional<Rise> busy(EpisodeSamples samples) {
        return samples.server.rise("checkpoint_busy", BUSIER);
    }

    private static Evidence atWork(EpisodeSamples samples, Rise busy) {
        SampleWindow server = samples.server;
        // The kernel writes the pages out with about as much work again.
        double onCpusS = samples.cpu.takenByTasksS(server, one -> 2 * busy.excess(one));
        boolean syncing = server.most("checkpoint_syncing") > busy.level() / 2;
        return evidence(
                onCpusS + samples.disk.causedByServerS(busy.excess()),
                () -> "a checkpoint was " + (syncing ? "syncing its files" : "writing without a pause") + " for "
                        + Math.round(100 * busy.level()) + "% of the time");
    }

    private static Optional<Evidence> fullPages(EpisodeSamples samples) {
        SampleWindow server = samples.server;
        if (server.most("checkpoint_running") == 0
                || VacuumRule.working(samples).isPresent()) {
            return Optional.empty();
        }
        boolean counted = server.has("wal_fpi_per_s");
        return (counted
                        ? server.rise("wal_fpi_per_s", FEWEST_FULL_PAGES_PER_S)
                        : server.rise(one -> one.figure("wal_bytes_per_s") / one.figure("commits_per_s"), 1))
                .filter(burst -> burst.level() >= WAL_BURST * burst.usual())
                .map(burst -> evidence(
                        Math.max(
                                samples.disk.causedByServerS(1),
                                samples.episode.stoodStill()
                                        ? 0
                                        : server.seconds(one ->
                                                COST_OF_A_BURST * Math.min(1, burst.excess(one) / burst.excess()))),
                        () -> "a checkpoint began, and "
                                + (counted ? "full-page writes a second" : "WAL bytes a commit") + " rose "
                                + burst.fromTo()));
    }

    private static Evidence evidence(double explainedS, Supplier<String> words) {
        return new Evidence(Blame.CHECKPOINT, Evidence.Basis.CONTENTION, explainedS, null, words);
    }
}
