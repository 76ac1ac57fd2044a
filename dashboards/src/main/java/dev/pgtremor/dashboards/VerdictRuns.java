package dev.pgtremor.dashboards;

import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.VerdictSnapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The runs that a verdict rests on: the complete ones of each side's latest revision, at points that both sides have. */
public final class VerdictRuns {
    private final VerdictSnapshot verdict;
    private final List<RunResult> baseline;
    private final List<RunResult> candidate;

    /** One block of a paired study: its two runs, and the verdict's metric of each. */
    record Pair(String baselineRun, String candidateRun, Parameters point, double baseline, double candidate) {}

    /**
     * What the page draws of a verdict's runs.
     *
     * @param profiled whether both sides have a profile
     */
    record Shown(List<Pair> blocks, boolean profiled) {}

    /** Takes all the runs of each side that are not excluded. */
    public VerdictRuns(VerdictSnapshot verdict, List<RunResult> baseline, List<RunResult> candidate) {
        this.verdict = verdict;
        List<RunResult> before = counting(baseline);
        List<RunResult> after = counting(candidate);
        boolean paired = verdict.comparison().design() == Comparison.Design.PAIRED;
        this.baseline = paired ? partnered(before, after) : before;
        this.candidate = paired ? partnered(after, before) : after;
    }

    /** For a verdict between two variants of an experiment. Takes any runs that are not excluded. */
    public static VerdictRuns among(Collection<RunResult> runs, VerdictSnapshot verdict) {
        Comparison comparison = verdict.comparison();
        return new VerdictRuns(
                verdict,
                ofVariant(runs, verdict.experiment(), comparison.baseline().name()),
                ofVariant(runs, verdict.experiment(), comparison.candidate().name()));
    }

    String id() {
        return verdict.id();
    }

    /** The ids of the newest profiled runs, first the baseline's and then the candidate's. */
    List<List<String>> profiled(int mostOfASide) {
        return List.of(profiled(baseline, mostOfASide), profiled(candidate, mostOfASide));
    }

    Shown shown() {
        Map<String, RunResult> partners = byBlock(baseline);
        List<Pair> blocks = new ArrayList<>();
        for (RunResult run :
                verdict.comparison().design() == Comparison.Design.PAIRED ? candidate : List.<RunResult>of()) {
            RunResult partner = partners.get(blockOf(run));
            Double before =
                    partner == null ? null : verdict.comparison().metric().of(partner);
            Double after = verdict.comparison().metric().of(run);
            if (partner != null && before != null && after != null && before > 0) {
                blocks.add(new Pair(partner.id(), run.id(), pointOf(run).orElseThrow(), before, after));
            }
        }
        return new Shown(blocks, profiled(1).stream().noneMatch(List::isEmpty));
    }

    private List<RunResult> counting(List<RunResult> runs) {
        List<RunResult> finished = runs.stream()
                .filter(run -> run.status() != RunStatus.RUNNING)
                .sorted(Experiment.BY_START)
                .toList();
        return finished.stream()
                .filter(run -> Objects.equals(
                        run.revision(), finished.get(finished.size() - 1).revision()))
                .filter(run ->
                        run.status() == RunStatus.COMPLETE && !run.course().retimed())
                .filter(run -> run.block() != null || isProfiled(run))
                .filter(run -> pointOf(run).isPresent())
                .toList();
    }

    private Optional<Parameters> pointOf(RunResult run) {
        Parameters workload = run.workload();
        return verdict.comparison().points().stream()
                .map(Comparison.Point::parameters)
                .filter(point -> workload.only(name -> point.get(name) != null).equals(point))
                .findFirst();
    }

    private static List<RunResult> ofVariant(Collection<RunResult> runs, String experiment, String variant) {
        return runs.stream()
                .filter(run -> run.variant().equals(variant) && run.experiment().equals(experiment))
                .toList();
    }

    private static List<RunResult> partnered(List<RunResult> side, List<RunResult> other) {
        Map<String, RunResult> partners = byBlock(other);
        return side.stream().filter(run -> partners.containsKey(blockOf(run))).toList();
    }

    private static Map<String, RunResult> byBlock(List<RunResult> runs) {
        Map<String, RunResult> byBlock = new HashMap<>();
        runs.stream().filter(run -> run.block() != null).forEach(run -> byBlock.put(blockOf(run), run));
        return byBlock;
    }

    private static String blockOf(RunResult run) {
        return Optional.ofNullable(run.block()).map(Block::id).orElse("");
    }

    private static List<String> profiled(List<RunResult> side, int most) {
        List<String> ids =
                side.stream().filter(VerdictRuns::isProfiled).map(RunResult::id).toList();
        return ids.subList(Math.max(0, ids.size() - most), ids.size());
    }

    private static boolean isProfiled(RunResult run) {
        return run.breakdown() != null && run.breakdown().functions() != null;
    }
}
