package dev.pgtremor.core.verdicts;

import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One side of a comparison.
 *
 * @param runs of any status; those that the user excluded are not among them
 * @param lockBlocks blocks per acquisition by lock name, from LWLOCK_STATS
 * @param retiredRuns how many further runs, all of old revisions, are no longer at hand
 * @param others runs that are not compared, but tell how noisy these are where these were not repeated
 */
public record Arm(
        String name, List<RunResult> runs, Map<String, Double> lockBlocks, int retiredRuns, List<RunResult> others) {
    /** A series keeps this many runs, the newest by start. */
    public static final int SERIES_LIMIT = 200;

    public Arm {
        runs = List.copyOf(runs);
        lockBlocks = Map.copyOf(lockBlocks);
        others = List.copyOf(others);
    }

    public Arm(String name, List<RunResult> runs, Map<String, Double> lockBlocks, int retiredRuns) {
        this(name, runs, lockBlocks, retiredRuns, List.of());
    }

    public Arm(String name, List<RunResult> runs, Map<String, Double> lockBlocks) {
        this(name, runs, lockBlocks, 0);
    }

    public Arm(String name, List<RunResult> runs) {
        this(name, runs, Map.of());
    }

    public Arm named(String other) {
        return new Arm(other, runs, lockBlocks, retiredRuns, others);
    }

    /**
     * Adds other runs to take the noise from, if a point was run only once.
     *
     * @param home is given the runs that stand alone at their points, and returns the runs that it has of their series
     */
    public Arm withNoiseFrom(UnaryOperator<List<RunResult>> home) {
        List<RunResult> lone =
                ofLatestRevision().complete().stream()
                        .collect(Collectors.groupingBy(RunResult::workload))
                        .values()
                        .stream()
                        .filter(point -> point.size() == 1
                                && point.get(0).course().origin().timed())
                        .map(point -> point.get(0))
                        .toList();
        return lone.isEmpty() ? this : new Arm(name, runs, lockBlocks, retiredRuns, home.apply(lone));
    }

    /** Runs of different builds are never pooled, so only those of the latest-started run's revision count. */
    Arm ofLatestRevision() {
        String revision = runs.stream()
                .filter(run -> run.status() != RunStatus.RUNNING)
                .max(Comparator.comparingLong(RunResult::startMs).thenComparing(RunResult::id))
                .map(RunResult::revision)
                .orElse(null);
        Map<Boolean, List<RunResult>> latest =
                runs.stream().collect(Collectors.partitioningBy(run -> Objects.equals(run.revision(), revision)));
        return new Arm(
                name,
                latest.getOrDefault(true, List.of()),
                lockBlocks,
                retiredRuns,
                Stream.concat(others.stream(), latest.getOrDefault(false, List.of()).stream())
                        .toList());
    }

    Arm only(Predicate<RunResult> kept) {
        return new Arm(name, runs.stream().filter(kept).toList(), lockBlocks, retiredRuns, others);
    }

    List<RunResult> complete() {
        return runs.stream().filter(run -> run.status() == RunStatus.COMPLETE).toList();
    }

    /** Ctrl-C, a log that is cut short, and a few runs that never started are no failures. */
    int failed() {
        return aborted() - excused();
    }

    /** The runs that never reached their first transaction, unless most runs did not. */
    int excused() {
        int neverStarted =
                (int) runs.stream().filter(run -> run.course().neverStarted()).count();
        return neverStarted == 0 || 2 * neverStarted > aborted() + complete().size() ? 0 : neverStarted;
    }

    private int aborted() {
        return (int)
                runs.stream().filter(run -> run.status() == RunStatus.ABORTED).count();
    }
}
