package dev.pgtremor.core.experiments;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.pgtremor.core.history.RetiredRevisions;
import dev.pgtremor.core.history.Timeline;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.verdicts.Rules;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The outcome of dropping the runs of all but each variant's newest revisions. Of those, only the changes that were found
 * are kept. A revision that is still being run, such as a control, is never retired.
 *
 * @param retired by variant
 * @param runs those that were dropped
 * @param conclusions the ids of their series and findings, which can never change again
 */
public record Retirement(Map<String, RetiredRevisions> retired, List<RunResult> runs, Set<String> conclusions) {
    /** Drops the runs from the experiment. What it concludes stays as it is. */
    public static Retirement of(Experiment experiment, Map<String, RetiredRevisions> earlier) {
        Map<String, RetiredRevisions> retired = new HashMap<>();
        Conclusions.finished(current(experiment, earlier)).stream()
                .collect(groupingBy(RunResult::variant))
                .forEach((variant, runs) -> {
                    RetiredRevisions before = earlier.getOrDefault(variant, RetiredRevisions.NONE);
                    Timeline timeline = new Timeline(experiment.name(), variant, Rules.carriedBy(runs), before);
                    RetiredRevisions now = timeline.retire(runs);
                    if (now.beforeMs() > 0) {
                        retired.put(variant, now);
                    }
                });
        Map<String, RetiredRevisions> either = new HashMap<>(earlier);
        either.putAll(retired);
        Predicate<RunResult> old = isRetired(experiment.runs(), either);
        Conclusions.finished(current(experiment, earlier)).stream()
                .filter(old)
                .collect(groupingBy(RunResult::variant))
                .forEach((variant, runs) -> retired.computeIfPresent(variant, (key, now) -> now.plusRuns(runs.size())));
        List<RunResult> dropped = experiment.runs().stream().filter(old).toList();
        dropped.forEach(experiment::retire);
        return new Retirement(Map.copyOf(retired), dropped, Conclusions.idsInSeriesOf(dropped));
    }

    /** The runs that count and are not of a retired revision, in the order of their start. */
    static List<RunResult> current(Experiment experiment, Map<String, RetiredRevisions> retired) {
        return experiment.counting().stream()
                .filter(isRetired(experiment.runs(), retired).negate())
                .toList();
    }

    private static Predicate<RunResult> isRetired(Collection<RunResult> all, Map<String, RetiredRevisions> retired) {
        Predicate<RunResult> early = run -> run.revision() != null
                && run.status() != RunStatus.RUNNING
                && run.startMs()
                        < retired.getOrDefault(run.variant(), RetiredRevisions.NONE)
                                .beforeMs();
        Set<List<String>> stillRun = all.stream()
                .filter(run -> retired.containsKey(run.variant()) && !early.test(run))
                .map(Retirement::revisionOf)
                .collect(toSet());
        return run -> early.test(run) && !stillRun.contains(revisionOf(run));
    }

    private static List<String> revisionOf(RunResult run) {
        return List.of(run.variant(), String.valueOf(run.revision()));
    }
}
