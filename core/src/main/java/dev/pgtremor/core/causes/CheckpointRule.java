package dev.pgtremor.core.causes;

import java.util.Optional;

/** Blames a checkpoint's phases. A spread checkpoint is nearly always in progress, so that alone is no evidence. */
final class CheckpointRule implements CauseRule {
    /** Full-page writes multiply the WAL of a transaction many times over. */
    private static final double WAL_BURST = 3;

    @Override
    public Optional<Evidence> weigh(Samples samples) {
        SampleWindow server = samples.server();
        SampleWindow.Rise busy = server.rise("checkpoint_busy");
        if (busy.exceeds(RiseRule.BUSIER)) {
            String phase = server.rise("checkpoint_syncing").level() > busy.level() / 2 ? "syncing" : "writing";
            return Optional.of(new Evidence(Blame.CHECKPOINT, phase, busy.usual(), busy.level(), 0));
        }
        if (server.most(one -> one.figure("checkpoint_running")) <= 0
                || server.rise("vacuums_busy").exceeds(RiseRule.BUSIER)) {
            return Optional.empty();
        }
        SampleWindow.Rise fullPages = server.rise("wal_fpi_per_s");
        SampleWindow.Rise wal =
                server.rise("wal_per_commit", one -> one.figure("wal_bytes_per_s") / one.figure("commits_per_s"));
        return Double.isNaN(fullPages.level())
                ? wal.evidence(Blame.CHECKPOINT, (WAL_BURST - 1) * wal.usual() + 1)
                : fullPages.evidence(Blame.CHECKPOINT, Math.max(100, (WAL_BURST - 1) * fullPages.usual()));
    }

    @Override
    public String describe(Evidence evidence) {
        String share = " for " + Math.round(100 * evidence.level()) + "% of the time";
        return switch (evidence.figure()) {
            case "syncing" -> "a checkpoint was syncing its files" + share;
            case "writing" -> "a checkpoint was writing without a pause" + share;
            case "wal_per_commit" -> "a checkpoint began, and WAL bytes a commit rose " + evidence.fromTo();
            default -> "a checkpoint began, and full-page writes a second rose " + evidence.fromTo();
        };
    }
}
