package dev.pgtremor.core.verdicts;

import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One side of a comparison.
 *
 * @param runs of any status; those that the user excluded are not among them
 * @param lockBlocks blocks per acquisition by lock name, from LWLOCK_STATS
 * @param retiredRuns how many further runs, all of old revisions, are no longer at hand
 */
public record Arm(String name, List<RunResult> runs, Map<String, Double> lockBlocks, int retiredRuns) {
    /** A series keeps this many runs, the newest by start. */
    public static final int SERIES_LIMIT = 200;

    public Arm {
        runs = List.copyOf(runs);
        lockBlocks = Map.copyOf(lockBlocks);
    }

    public Arm(String name, List<RunResult> runs, Map<String, Double> lockBlocks) {
        this(name, runs, lockBlocks, 0);
    }

    public Arm(String name, List<RunResult> runs) {
        this(name, runs, Map.of());
    }

    public Arm named(String other) {
        return new Arm(other, runs, lockBlocks, retiredRuns);
    }

    /** Runs of different builds are never pooled, so only those of the latest-started run's revision count. */
    Arm ofLatestRevision() {
        String revision = runs.stream()
                .filter(run -> run.status() != RunStatus.RUNNING)
                .max(Comparator.comparingLong(RunResult::startMs).thenComparing(RunResult::id))
                .map(RunResult::revision)
                .orElse(null);
        return with(runs.stream()
                .filter(run -> Objects.equals(run.revision(), revision))
                .toList());
    }

    Arm with(List<RunResult> others) {
        return new Arm(name, others, lockBlocks, retiredRuns);
    }

    List<RunResult> complete() {
        return runs.stream().filter(run -> run.status() == RunStatus.COMPLETE).toList();
    }

    /** Ctrl-C, or a log that is cut short, is no failure. */
    int failed() {
        return (int)
                runs.stream().filter(run -> run.status() == RunStatus.ABORTED).count();
    }
}
