package dev.pgtremor.sweep.results;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.experiments.Series;
import dev.pgtremor.core.history.Timeline;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.History;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.SeriesSummary;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Standing;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.running.Sweep;
import dev.pgtremor.sweep.schedule.Attempt;
import dev.pgtremor.sweep.schedule.Ending;
import dev.pgtremor.sweep.schedule.Schedule;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a sweep found, from its own runs. This is also its JSON.
 *
 * @param worst the comparison that decides the exit status, whose fields stand at the top as in compare; null with one variant
 * @param histories of the variants that have a revision, with the experiment's earlier runs
 * @param newChanges those in the histories that this sweep's revision brought to light
 * @param againstReference whether the baseline is a fixed build, from which a variant may differ for good
 */
public record SweepResult(
        @JsonUnwrapped @Nullable Comparison worst,
        String experiment,
        Ending ended,
        long seconds,
        List<Run> runs,
        List<Comparison> comparisons,
        List<SeriesSummary> series,
        @JsonIgnore List<Finding> noise,
        @JsonIgnore List<HistorySnapshot> histories,
        List<History.Change> newChanges,
        String report,
        @JsonIgnore boolean againstReference) {
    public static final Comparator<Comparison> WORST_FIRST = Comparator.<Comparison, Boolean>comparing(
                    comparison -> !comparison.verdict().worse())
            .thenComparingDouble(comparison -> requireNonNullElse(comparison.changePct(), 0.0)
                    * comparison.metric().goodSign());

    public record Run(
            String id,
            String variant,
            Parameters parameters,
            int repeat,
            RunStatus status,
            @Nullable Double tps) {}

    /** {@code archived} reads all of the experiment's runs. It is called only if a variant has a revision. */
    public static SweepResult of(Plan plan, Sweep.Outcome outcome, Supplier<List<RunResult>> archived, Path report) {
        List<Attempt> attempts = outcome.attempts();
        List<Comparison> comparisons = new Schedule(plan)
                .standings(attempts).stream().map(Standing::comparison).toList();
        List<Series> series = Series.of(attempts.stream()
                .map(Attempt::result)
                .sorted(Comparator.comparing(RunResult::workload, Parameters.ORDER))
                .toList());
        Map<String, String> revisions = new HashMap<>();
        plan.variants().stream()
                .filter(variant -> variant.revision() != null)
                .forEach(variant -> revisions.put(variant.name(), variant.revision()));
        List<HistorySnapshot> histories = revisions.isEmpty()
                ? List.of()
                : Timeline.of(
                                archived.get().stream()
                                        .sorted(Experiment.BY_START)
                                        .toList(),
                                plan.rules())
                        .stream()
                        .filter(snapshot ->
                                revisions.containsKey(snapshot.history().variant()))
                        .toList();
        return new SweepResult(
                comparisons.stream().min(WORST_FIRST).orElse(null),
                plan.experiment(),
                outcome.ending(),
                Math.round(Schedule.spent(attempts)),
                attempts.stream().map(SweepResult::run).toList(),
                comparisons,
                series.stream().map(Series::summary).toList(),
                series.stream()
                        .map(Series.findingsOfEach(series))
                        .flatMap(List::stream)
                        .toList(),
                histories,
                histories.stream()
                        .map(HistorySnapshot::history)
                        .flatMap(history -> history.changes().stream()
                                .filter(change ->
                                        !change.undone() && change.foundAt().equals(revisions.get(history.variant()))))
                        .toList(),
                report.toString(),
                plan.hasReference());
    }

    /** Whether a variant is worse than the baseline, or than its own earlier revisions. Against a reference, only its failures count. */
    public boolean regressed() {
        return comparisons.stream()
                        .anyMatch(comparison -> comparison.verdict().worse()
                                && (!againstReference || Comparisons.failuresDecide(comparison)))
                || newChanges.stream().anyMatch(change -> change.kind() == Finding.Kind.REGRESSION);
    }

    /** Whether any variant's verdict against the baseline is one of these. */
    public boolean hasVerdictAmong(Set<Verdict> verdicts) {
        return comparisons.stream().map(Comparison::verdict).anyMatch(verdicts::contains);
    }

    /** Large falls of the newest revisions that are not yet changes, and so leave the exit status alone. */
    @JsonProperty
    public List<History.Note> unprovenFalls() {
        return histories.stream()
                .flatMap(snapshot -> snapshot.history().notes().stream())
                .filter(note -> note.kind().equals(History.Note.UNPROVEN_FALL))
                .toList();
    }

    /** Whether no run of the baseline finished, so that there was nothing to judge by. */
    public boolean lacksBaseline() {
        return worst == null ? series.isEmpty() : worst.baseline().runs() == 0;
    }

    private static Run run(Attempt attempt) {
        RunResult result = attempt.result();
        return new Run(
                result.id(),
                result.variant(),
                attempt.slot().point().values(),
                attempt.slot().repeat(),
                result.status(),
                result.tps());
    }
}
