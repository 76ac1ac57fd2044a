package dev.pgtremor.core.experiments;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Course;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.stats.Estimate;
import dev.pgtremor.core.stats.Sample;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Whether a run in progress is already slower than the baseline's runs allow at the same stage. */
public final class Pace {
    private static final int LEAST_RUNS = 3;

    /** The chance of a false alarm at the first stage. It halves with each later one, so a whole run stays under 1%. */
    private static final double FIRST_ALPHA = 0.005;

    /** A run that is slower by less is not worth stopping. */
    private static final double LEAST_SHORTFALL_PCT = 5;

    private Pace() {}

    /**
     * Judges a run at one of its stages.
     *
     * @param fellows all runs of its variant, which show what is being compared
     */
    public static Optional<Finding> at(int stage, RunResult run, List<RunResult> fellows, List<RunResult> baseline) {
        if (stage < 0 || run.course().rateLimited()) {
            return Optional.empty();
        }
        List<RunResult> complete = baseline.stream()
                .filter(other ->
                        other.status() == RunStatus.COMPLETE && !other.id().equals(run.id()))
                .toList();
        String revision = complete.stream()
                .max(Experiment.BY_START)
                .map(RunResult::revision)
                .orElse(null);
        List<RunResult> peers = complete.stream()
                .filter(other -> Objects.equals(other.revision(), revision)
                        && other.course().stageTps().size() > stage
                        && alike(run, other, fellows, complete))
                .toList();
        // A live run does not know its scale yet. If the baseline has several, there is no telling which is its own.
        if (peers.size() < LEAST_RUNS
                || peers.stream().map(RunResult::workload).distinct().count() > 1) {
            return Optional.empty();
        }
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
                run.id() + ".pace",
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
        return IntStream.range(0, run.course().stageTps().size())
                .boxed()
                .flatMap(stage -> at(stage, run, fellows, baseline).stream())
                .findFirst();
    }

    private static boolean alike(RunResult run, RunResult peer, List<RunResult> fellows, List<RunResult> baseline) {
        // What only a summary tells is not known yet. Any other parameter that the run lacks, it really lacks.
        Stream<String> peersOwn = peer.workload().values().keySet().stream()
                .filter(name -> !List.of("scale", "threads", "partitions", "partition_method", "tool")
                        .contains(name));
        return Stream.concat(run.workload().values().keySet().stream(), peersOwn)
                .allMatch(name ->
                        Objects.equals(run.workload().get(name), peer.workload().get(name))
                                // The first run at a new number of clients is the sweep's next point, and not what is
                                // being compared.
                                || (!name.equals("clients")
                                        && !run.variant().equals(peer.variant())
                                        && constant(fellows, name)
                                        && constant(baseline, name)));
    }

    private static boolean constant(List<RunResult> runs, String name) {
        return runs.stream().map(run -> run.workload().get(name)).distinct().count() <= 1;
    }
}
