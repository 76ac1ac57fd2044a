package dev.pgtremor.core.tables;

import dev.pgtremor.core.results.RunResult;
import org.jspecify.annotations.Nullable;

/** Gives a run that was read from a log or a table the labels that its file could not. */
public final class Relabelling {
    private Relabelling() {}

    public static RunResult of(RunResult run, String experiment, String variant, @Nullable String revision) {
        return new RunResult(
                run.id(),
                run.version(),
                run.status(),
                run.tool(),
                run.toolVersion(),
                experiment,
                variant,
                revision,
                run.asBaseline(),
                run.parameters(),
                run.startMs(),
                run.elapsedS(),
                run.durationS(),
                run.intervals(),
                run.transactions(),
                run.tps(),
                run.tpsWithConnecting(),
                run.latencyMs(),
                run.stddevMs(),
                run.latencyP99Ms(),
                run.unreadableLines(),
                run.server(),
                run.host(),
                run.course(),
                run.criteria(),
                run.build(),
                run.block(),
                run.partner(),
                run.breakdown());
    }
}
