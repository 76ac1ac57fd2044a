package dev.pgtremor.core.experiments;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Course;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.stats.Estimate;
import dev.pgtremor.core.stats.Sample;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Whether a run in progress is already slower than the baseline's runs allow at the same stage. */
public final class Pace {
    private static final int LEAST_RUNS = 3;

    /** The chance of a false alarm at the first stage. It halves with each later one, so a whole run stays under 1%. */
    private static final double FIRST_ALPHA = 0.005;

    /** A run that is slower by less is not worth stopping. */
    private static final double LEAST_SHORTFALL_PCT = 5;

    /** A live run does not know these yet, because only its summary tells them. */
    private static final Set<String> FROM_THE_SUMMARY =
            Set.of("scale", "threads", "partitions", "partition_method", "tool");

    /** The complete runs of the baseline's latest revision, by their workload. */
    private final Map<Parameters, List<RunResult>> baseline;

    /** Parameters that vary within a side, and so cannot be what is being compared. */
    private final Set<String> varying = new HashSet<>();

    /** Prepares to judge runs of one variant. {@code fellows} are all runs of that variant. */
    Pace(List<RunResult> fellows, List<RunResult> baselineRuns) {
        List<RunResult> complete = baselineRuns.stream()
                .filter(run -> run.status() == RunStatus.COMPLETE && run.block() == null)
                .toList();
        String revision = complete.stream()
                .max(Experiment.BY_START)
                .map(RunResult::revision)
                .orElse(null);
        baseline = complete.stream()
                .filter(run -> Objects.equals(run.revision(), revision))
                .collect(Collectors.groupingBy(RunResult::workload));
        for (List<RunResult> side : List.of(fellows, complete)) {
            varying.addAll(
                    Parameters.varying(side.stream().map(RunResult::workload).toList()));
        }
    }

    /**
     * Judges a run at one of its stages.
     *
     * @param fellows all runs of its variant, which show what is being compared
     */
    public static Optional<Finding> at(int stage, RunResult run, List<RunResult> fellows, List<RunResult> baseline) {
        return new Pace(fellows, without(run, baseline)).at(stage, run);
    }

    static String findingId(RunResult run) {
        return run.id() + ".pace";
    }

    Optional<Finding> at(int stage, RunResult run) {
        // A side of a block is slow whenever the machine is, and only its partner can tell.
        if (stage < 0 || run.course().rateLimited() || run.block() != null) {
            return Optional.empty();
        }
        Parameters workload = run.workload();
        List<List<RunResult>> points = baseline.entrySet().stream()
                .map(point -> peers(stage, run, differing(workload, point.getKey()), point.getValue()))
                .filter(runs -> !runs.isEmpty())
                .toList();
        // A live run does not know its scale yet. If the baseline has several, there is no telling which is its own.
        if (points.size() != 1) {
            return Optional.empty();
        }
        List<RunResult> peers = points.get(0);
        Sample usual = Sample.ofLogs(peers, peer -> peer.course().stageTps().get(stage));
        if (usual.size() < LEAST_RUNS) {
            return Optional.empty();
        }
        double tps = run.course().stageTps().get(stage);
        double lowest = StrictMath.exp(usual.mean()
                - Estimate.quantile(1 - Math.scalb(FIRST_ALPHA, -stage), usual.degreesOfFreedom())
                        * usual.stddev()
                        * Math.sqrt(1 + 1.0 / usual.size()));
        double shortfallPct = 100 * (1 - tps / StrictMath.exp(usual.mean()));
        if (tps >= lowest || shortfallPct < LEAST_SHORTFALL_PCT) {
            return Optional.empty();
        }
        return Optional.of(Finding.acrossRuns(
                findingId(run),
                Finding.Kind.RUNNING_SLOW,
                run.experiment(),
                run.variant(),
                run.id(),
                "after " + Figures.rounded(Course.stageEndS(stage)) + " s, run " + run.id() + " averages "
                        + Figures.rounded(tps) + " tps, " + Figures.fixed(shortfallPct, 1) + "% below the baseline's "
                        + usual.size() + " runs, which allow no less than " + Figures.rounded(lowest)));
    }

    /** The first stage at which a run was too slow, if any. */
    public static Optional<Finding> ever(RunResult run, List<RunResult> fellows, List<RunResult> baseline) {
        Pace pace = new Pace(fellows, without(run, baseline));
        return IntStream.range(0, run.course().stageTps().size())
                .boxed()
                .flatMap(stage -> pace.at(stage, run).stream())
                .findFirst();
    }

    /** Those runs of a baseline's point that the run can be held against. */
    private List<RunResult> peers(int stage, RunResult run, List<String> differing, List<RunResult> point) {
        // The first run at a new number of clients is the sweep's next point, and not what is being compared.
        if (differing.stream().anyMatch(name -> name.equals("clients") || varying.contains(name))) {
            return List.of();
        }
        return point.stream()
                .filter(peer -> peer.course().stageTps().size() > stage
                        && (differing.isEmpty() || !peer.variant().equals(run.variant())))
                .toList();
    }

    private static List<String> differing(Parameters own, Parameters peer) {
        return Stream.concat(
                        own.values().keySet().stream(),
                        peer.values().keySet().stream().filter(name -> !FROM_THE_SUMMARY.contains(name)))
                .filter(name -> !Objects.equals(own.get(name), peer.get(name)))
                .toList();
    }

    private static List<RunResult> without(RunResult run, List<RunResult> runs) {
        return runs.stream().filter(other -> !other.id().equals(run.id())).toList();
    }
}
