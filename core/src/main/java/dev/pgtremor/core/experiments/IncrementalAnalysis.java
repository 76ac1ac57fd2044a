package dev.pgtremor.core.experiments;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.pgtremor.core.history.RetiredRevisions;
import dev.pgtremor.core.history.Timeline;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Rules;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Draws only those conclusions that a change to an experiment touches. Create it, change the experiment, and then call
 * {@link #redraw}. A property test holds the outcome equal to {@link Experiment#conclusions()}.
 *
 * <p>A finished run touches its series, its curve over clients, and its variant's verdict and history. A run of the
 * baseline touches every verdict. A progress update touches only the pace of live runs.
 */
public final class IncrementalAnalysis {
    /**
     * What has changed.
     *
     * @param holding without a version; a series and its findings have the end of the run that touched them as their time
     * @param reconsidered the ids of all that was drawn again; what is not among {@code holding} no longer holds
     */
    public record Update(List<Conclusion> holding, Set<String> reconsidered) {}

    private final Experiment experiment;
    private final Map<String, RetiredRevisions> retired;
    private final boolean withRetiredSeries;
    private final List<RunResult> before;
    private final @Nullable String baselineBefore;
    private final List<Conclusion> holding = new ArrayList<>();
    private final Set<String> reconsidered = new HashSet<>();

    /**
     * Notes the experiment as it is now.
     *
     * @param retired by variant
     * @param withRetiredSeries whether runs of retired revisions that come again form series. That is right only if all
     *     of them come again, or a part of a series would replace the whole.
     */
    public IncrementalAnalysis(
            Experiment experiment, Map<String, RetiredRevisions> retired, boolean withRetiredSeries) {
        this.experiment = experiment;
        this.retired = retired;
        this.withRetiredSeries = withRetiredSeries;
        before = withRetiredSeries ? experiment.counting() : Retirement.current(experiment, retired);
        baselineBefore = experiment.baselineVariant();
    }

    public Update redraw() {
        List<RunResult> current = Retirement.current(experiment, retired);
        List<RunResult> after = withRetiredSeries ? experiment.counting() : current;
        List<RunResult> changed = difference(before, after);
        List<RunResult> finished = Conclusions.finished(changed);
        String baseline = experiment.baselineVariant();
        Set<String> variants = finished.stream().map(RunResult::variant).collect(toSet());
        if (!finished.isEmpty()) {
            redrawSeries(finished, after);
        }
        if (!finished.isEmpty() || !Objects.equals(baseline, baselineBefore)) {
            redrawVariants(variants, Conclusions.finished(current), baseline);
        }
        Stream.concat(changed.stream(), current.stream().filter(run -> run.status() == RunStatus.RUNNING))
                .forEach(run -> reconsidered.add(Pace.findingId(run)));
        if (baseline != null) {
            holding.addAll(Conclusions.ofRunning(current, baseline));
        }
        return new Update(List.copyOf(holding), Set.copyOf(reconsidered));
    }

    private void redrawSeries(List<RunResult> changed, List<RunResult> all) {
        Map<Series.Key, Long> touchedMs = new HashMap<>();
        changed.forEach(run -> touchedMs.merge(Series.Key.of(run), run.endMs(), Math::max));
        Set<Series.Key> curves =
                touchedMs.keySet().stream().map(Collapse::curveOf).collect(toSet());
        List<RunResult> onCurves = all.stream()
                .filter(run -> curves.contains(Collapse.curveOf(Series.Key.of(run))))
                .toList();
        List<Series> series = Series.of(onCurves);
        for (Series one : series) {
            Long timeMs = touchedMs.get(one.key());
            if (timeMs != null) {
                Conclusions.ofOneSeries(one, one.ownFindings()).forEach(drawn -> holding.add(drawn.stamped(0, timeMs)));
            }
        }
        holding.addAll(Collapse.among(series).values());
        reconsidered.addAll(Conclusions.idsInSeriesOf(Stream.concat(
                        changed.stream(), onCurves.stream().filter(run -> touchedMs.containsKey(Series.Key.of(run))))
                .toList()));
    }

    private void redrawVariants(Set<String> touched, List<RunResult> finished, @Nullable String baseline) {
        Map<String, List<RunResult>> byVariant =
                new TreeMap<>(finished.stream().collect(groupingBy(RunResult::variant)));
        boolean baselineTouched = !Objects.equals(baseline, baselineBefore) || touched.contains(baseline);
        Set<String> judged = new TreeSet<>(touched);
        judged.addAll(baselineTouched ? byVariant.keySet() : Set.of());
        for (String variant : judged) {
            List<RunResult> own = byVariant.getOrDefault(variant, List.of());
            Rules rules = Rules.carriedBy(own);
            reconsidered.addAll(Conclusions.verdictIds(experiment.name(), variant));
            if (baseline != null) {
                holding.addAll(Conclusions.ofVerdict(
                        experiment.name(),
                        arm(baseline, byVariant.getOrDefault(baseline, List.of())),
                        arm(variant, own),
                        rules));
            }
            if (touched.contains(variant)) {
                Timeline timeline = new Timeline(experiment.name(), variant, rules, retiredOf(variant));
                own.forEach(timeline::add);
                reconsidered.add(timeline.id());
                holding.addAll(Conclusions.ofHistory(timeline));
            }
        }
    }

    private Arm arm(String variant, List<RunResult> runs) {
        return new Arm(variant, runs, Map.of(), retiredOf(variant).runs());
    }

    private RetiredRevisions retiredOf(String variant) {
        return retired.getOrDefault(variant, RetiredRevisions.NONE);
    }

    /** The runs that only one of the lists has. A run that has changed comes in both its forms. */
    private static List<RunResult> difference(Collection<RunResult> before, Collection<RunResult> after) {
        Map<String, RunResult> gone = new HashMap<>();
        before.forEach(run -> gone.put(run.id(), run));
        List<RunResult> changed = new ArrayList<>();
        for (RunResult run : after) {
            if (!gone.remove(run.id(), run)) {
                changed.add(run);
            }
        }
        changed.addAll(gone.values());
        return changed;
    }
}
