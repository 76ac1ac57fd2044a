package dev.pgtremor.core.experiments;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.history.Timeline;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.SeriesSnapshot;
import dev.pgtremor.core.results.VerdictSnapshot;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Rules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that an experiment's runs say. A pure function of the set of runs; the snapshots come without version and time. */
public final class Conclusions {
    private Conclusions() {}

    /** Takes the runs that are not excluded, in the order of their start. */
    public static List<Conclusion> of(String experiment, List<RunResult> runs, String baselineVariant, Rules rules) {
        List<Conclusion> all = ofFinished(experiment, finished(runs), baselineVariant, rules);
        all.addAll(ofRunning(runs, baselineVariant));
        return all;
    }

    /** What changes while runs are going. */
    static List<Finding> ofRunning(List<RunResult> runs, String baselineVariant) {
        Map<String, List<RunResult>> byVariant = byVariant(runs);
        List<RunResult> baseline = byVariant.getOrDefault(baselineVariant, List.of());
        return byVariant.values().stream()
                .flatMap(own -> own.stream()
                        .filter(run -> run.status() == RunStatus.RUNNING)
                        .flatMap(run -> Pace.at(run.course().stageTps().size() - 1, run, own, baseline).stream()))
                .toList();
    }

    /** All the rest, which takes far longer to draw. */
    static List<Conclusion> ofFinished(String experiment, List<RunResult> runs, String baselineVariant, Rules rules) {
        List<Conclusion> all = new ArrayList<>(ofSeries(runs));
        Map<String, List<RunResult>> byVariant = byVariant(runs);
        List<RunResult> baseline = byVariant.getOrDefault(baselineVariant, List.of());
        byVariant.forEach((variant, own) -> {
            if (!variant.equals(baselineVariant) && !baseline.isEmpty()) {
                all.addAll(verdict(experiment, new Arm(baselineVariant, baseline), new Arm(variant, own), rules));
            }
        });
        for (HistorySnapshot history : Timeline.of(runs, rules)) {
            all.add(history);
            all.addAll(history.findings());
        }
        return all;
    }

    /** Each series, followed by its findings. */
    public static List<Conclusion> ofSeries(List<RunResult> runs) {
        List<Series> series = Series.of(runs);
        // A collapse lies within one revision, and a long history has thousands of series.
        Map<Optional<String>, List<Series>> byRevision = series.stream()
                .collect(Collectors.groupingBy(
                        one -> Optional.ofNullable(one.key().revision())));
        return series.stream()
                .flatMap(one -> Stream.<Conclusion>concat(
                        Stream.of(new SeriesSnapshot(
                                one.key().id(), 0, 0, true, one.key().experiment(), one.summary())),
                        one
                                .findings(requireNonNull(byRevision.get(
                                        Optional.ofNullable(one.key().revision()))))
                                .stream()))
                .toList();
    }

    private static List<Conclusion> verdict(String experiment, Arm baseline, Arm candidate, Rules rules) {
        String id =
                "verdict-" + new Digest().add(experiment).add(candidate.name()).hex();
        Comparison comparison = Comparisons.compare(baseline, candidate, rules);
        VerdictSnapshot snapshot = new VerdictSnapshot(
                id, 0, 0, true, experiment, comparison.points().size(), comparison);
        if (!proven(comparison, baseline, candidate, rules)) {
            return List.of(snapshot);
        }
        Finding.Kind kind = comparison.verdict().worse() ? Finding.Kind.REGRESSION : Finding.Kind.IMPROVEMENT;
        String runs = " From " + Figures.count(comparison.candidate().runs(), "run") + " against "
                + comparison.baseline().runs() + ".";
        return List.of(
                snapshot,
                Finding.acrossRuns(
                        id + ".change",
                        kind,
                        experiment,
                        candidate.name(),
                        null,
                        comparison.message().substring(comparison.message().indexOf(": ") + 2) + runs));
    }

    /**
     * Whether the verdict is a change, and the evidence sufficed at some time since it has been. Going back over the runs,
     * instead of remembering, keeps a finding from flapping and yet leaves it a function of the set of runs.
     */
    public static boolean proven(Comparison latest, Arm baseline, Arm candidate, Rules rules) {
        List<RunResult> before = new ArrayList<>(baseline.runs());
        List<RunResult> after = new ArrayList<>(candidate.runs());
        Comparison then = latest;
        while (then.verdict().changed()
                && then.verdict().worse() == latest.verdict().worse()) {
            if (then.evidence() >= rules.enoughEvidence()) {
                return true;
            }
            if (Comparisons.onlyCandidateFailed(then)) {
                return Comparisons.onlyCandidateFailed(latest);
            }
            List<RunResult> newest =
                    Experiment.BY_START.compare(before.get(before.size() - 1), after.get(after.size() - 1)) > 0
                            ? before
                            : after;
            newest.remove(newest.size() - 1);
            then = Comparisons.compare(new Arm(baseline.name(), before), new Arm(candidate.name(), after), rules);
        }
        return false;
    }

    private static Map<String, List<RunResult>> byVariant(List<RunResult> runs) {
        return runs.stream().collect(Collectors.groupingBy(RunResult::variant, TreeMap::new, Collectors.toList()));
    }

    static List<RunResult> finished(List<RunResult> runs) {
        return runs.stream().filter(run -> run.status() != RunStatus.RUNNING).toList();
    }
}
