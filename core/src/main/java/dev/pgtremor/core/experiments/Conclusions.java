package dev.pgtremor.core.experiments;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.history.Timeline;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.SeriesSnapshot;
import dev.pgtremor.core.results.VerdictSnapshot;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Rules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that an experiment's runs say. A pure function of the set of runs; the snapshots come without version and time. */
public final class Conclusions {
    /** The search for earlier evidence goes back run by run until its comparisons have covered this many runs in all. */
    private static final int RUNS_LOOKED_BACK = 10_000;

    private Conclusions() {}

    /**
     * Judges each variant by the rules that its runs carry.
     *
     * @param runs those that are not excluded, in the order of their start
     */
    public static List<Conclusion> of(String experiment, List<RunResult> runs, String baselineVariant) {
        return of(experiment, runs, baselineVariant, Rules::carriedBy);
    }

    /** The same, but by these rules, whatever the runs carry. */
    public static List<Conclusion> of(String experiment, List<RunResult> runs, String baselineVariant, Rules rules) {
        return of(experiment, runs, baselineVariant, own -> rules);
    }

    private static List<Conclusion> of(
            String experiment, List<RunResult> runs, String baselineVariant, Function<List<RunResult>, Rules> rules) {
        List<Conclusion> all = new ArrayList<>(ofSeries(runs));
        Map<String, List<RunResult>> byVariant = byVariant(finished(runs));
        Arm baseline = new Arm(baselineVariant, byVariant.getOrDefault(baselineVariant, List.of()));
        new TreeMap<>(byVariant)
                .forEach((variant, own) ->
                        all.addAll(ofVerdict(experiment, baseline, new Arm(variant, own), rules.apply(own))));
        byVariant.forEach((variant, own) -> {
            Timeline timeline = new Timeline(own.get(0).experiment(), variant, rules.apply(own));
            own.forEach(timeline::add);
            all.addAll(ofHistory(timeline));
        });
        all.addAll(ofRunning(runs, baselineVariant));
        return all;
    }

    /** Each series, followed by its findings. */
    public static List<Conclusion> ofSeries(List<RunResult> runs) {
        List<Series> series = Series.of(runs);
        Function<Series, List<Finding>> findings = Series.findingsOfEach(series);
        return series.stream()
                .flatMap(one -> ofOneSeries(one, findings.apply(one)))
                .toList();
    }

    static Stream<Conclusion> ofOneSeries(Series series, List<Finding> findings) {
        Series.Key key = series.key();
        return Stream.concat(
                Stream.of(new SeriesSnapshot(key.id(), 0, 0, true, key.experiment(), series.summary())),
                findings.stream());
    }

    /** The id of every conclusion that {@link #ofSeries} can draw from these runs. */
    static Set<String> idsInSeriesOf(List<RunResult> runs) {
        Set<String> ids = new HashSet<>();
        runs.forEach(run -> ids.add(Outliers.findingId(run)));
        List<Series.Key> keys = runs.stream().map(Series.Key::of).distinct().toList();
        keys.stream().map(Series.Key::id).forEach(id -> ids.addAll(List.of(id, Fluctuation.findingId(id))));
        keys.stream().map(Collapse::curveOf).distinct().forEach(curve -> ids.add(Collapse.findingId(curve)));
        return ids;
    }

    /** The findings about runs that are still going. */
    static List<Finding> ofRunning(List<RunResult> runs, String baselineVariant) {
        Map<String, List<RunResult>> byVariant = new TreeMap<>(byVariant(runs));
        List<Finding> findings = new ArrayList<>();
        for (List<RunResult> own : byVariant.values()) {
            List<RunResult> live = own.stream()
                    .filter(run -> run.status() == RunStatus.RUNNING
                            && !run.course().stageTps().isEmpty())
                    .toList();
            if (!live.isEmpty()) {
                Pace pace = new Pace(own, byVariant.getOrDefault(baselineVariant, List.of()));
                live.forEach(
                        run -> pace.at(run.course().stageTps().size() - 1, run).ifPresent(findings::add));
            }
        }
        return findings;
    }

    static List<Conclusion> ofHistory(Timeline timeline) {
        return timeline.snapshot().stream()
                .flatMap(history -> Stream.<Conclusion>concat(Stream.of(history), history.findings().stream()))
                .toList();
    }

    /** The ids of a variant's verdict, and of the finding that goes with it. */
    static List<String> verdictIds(String experiment, String variant) {
        String id = "verdict-" + new Digest().add(experiment).add(variant).hex();
        return List.of(id, id + ".change");
    }

    /** The verdict, and its finding once the evidence suffices. Empty where there is nothing to compare. */
    static List<Conclusion> ofVerdict(String experiment, Arm baseline, Arm candidate, Rules rules) {
        if (candidate.name().equals(baseline.name())
                || baseline.runs().isEmpty()
                || candidate.runs().isEmpty()) {
            return List.of();
        }
        List<String> ids = verdictIds(experiment, candidate.name());
        Comparison comparison = Comparisons.compare(baseline, candidate, rules);
        VerdictSnapshot snapshot = new VerdictSnapshot(
                ids.get(0), 0, 0, true, experiment, comparison.points().size(), comparison);
        if (!proven(comparison, baseline, candidate, rules)) {
            return List.of(snapshot);
        }
        Finding.Kind kind = comparison.verdict().worse() ? Finding.Kind.REGRESSION : Finding.Kind.IMPROVEMENT;
        // The headline of a paired study has its number of blocks.
        String message = comparison.message().substring(comparison.message().indexOf(": ") + 2)
                + (comparison.blocks() != null
                        ? ""
                        : " From " + Figures.count(comparison.candidate().runs(), "run") + " against "
                                + comparison.baseline().runs() + ".")
                + (comparison.explanation() == null ? "" : " " + comparison.explanation());
        return List.of(snapshot, Finding.acrossRuns(ids.get(1), kind, experiment, candidate.name(), null, message));
    }

    /**
     * Whether the verdict is a change, and the evidence sufficed at some time since it has been. Going back over the runs,
     * instead of remembering, keeps a finding from flapping and yet leaves it a function of the set of runs.
     *
     * <p>Each look is a whole comparison. So that the time stays linear, a large study is looked at only after each of its
     * newest runs, and before those at 4, 6, 8, 12, 16, 24... runs.
     */
    public static boolean proven(Comparison latest, Arm baseline, Arm candidate, Rules rules) {
        List<RunResult> before = new ArrayList<>(baseline.runs());
        List<RunResult> after = new ArrayList<>(candidate.runs());
        Comparison then = latest;
        int budget = RUNS_LOOKED_BACK;
        while (then.verdict().changed()
                && then.verdict().worse() == latest.verdict().worse()) {
            if (then.evidence() >= rules.enoughEvidence()) {
                return true;
            }
            if (Comparisons.failuresDecide(then)) {
                return Comparisons.failuresDecide(latest);
            }
            int size = before.size() + after.size() - 1;
            budget -= size;
            int step = Math.max(1, Integer.highestOneBit(size) / 2);
            keepOldest(budget >= 0 ? size : size / step * step, before, after);
            then = Comparisons.verdictAlone(new Arm(baseline.name(), before), new Arm(candidate.name(), after), rules);
        }
        return false;
    }

    /** Removes the newest runs until so many are left, or a side has none. */
    private static void keepOldest(int count, List<RunResult> first, List<RunResult> second) {
        while (first.size() + second.size() > count && !first.isEmpty() && !second.isEmpty()) {
            int order = Experiment.BY_START.compare(first.get(first.size() - 1), second.get(second.size() - 1));
            List<RunResult> newest = order > 0 ? first : second;
            newest.remove(newest.size() - 1);
        }
    }

    private static Map<String, List<RunResult>> byVariant(List<RunResult> runs) {
        return runs.stream()
                .collect(Collectors.groupingBy(RunResult::variant, LinkedHashMap::new, Collectors.toList()));
    }

    static List<RunResult> finished(List<RunResult> runs) {
        return runs.stream().filter(run -> run.status() != RunStatus.RUNNING).toList();
    }
}
