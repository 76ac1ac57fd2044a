package dev.pgtremor.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.experiments.Series;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.History;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.SeriesSummary;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.verdicts.Standing;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.running.Sweep;
import dev.pgtremor.sweep.schedule.Attempt;
import dev.pgtremor.sweep.schedule.Ending;
import dev.pgtremor.sweep.schedule.Schedule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a sweep found, from its own runs. This is also its JSON.
 *
 * @param worst the comparison that decides the exit status, whose fields stand at the top as in compare; null with one variant
 * @param histories of the variants that have a revision, with the experiment's earlier runs
 * @param newChanges those in the histories that this sweep's revision brought to light
 */
record SweepResult(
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
        String report) {
    static final Comparator<Comparison> WORST_FIRST = Comparator.<Comparison, Boolean>comparing(
                    comparison -> !comparison.verdict().worse())
            .thenComparingDouble(comparison -> requireNonNullElse(comparison.changePct(), 0.0)
                    * comparison.metric().goodSign());

    record Run(
            String id,
            String variant,
            Parameters parameters,
            int repeat,
            RunStatus status,
            @Nullable Double tps) {}

    static SweepResult of(Home home, Plan plan, Sweep.Outcome outcome, Path report) {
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
                : HistoryCommand.of(
                                home.pastRuns(Labels.NONE, null, TableOptions.USUAL, 0)
                                        .addExperiment(plan.experiment()),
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
                series.stream().flatMap(one -> one.findings(series).stream()).toList(),
                histories,
                histories.stream()
                        .map(HistorySnapshot::history)
                        .flatMap(history -> history.changes().stream()
                                .filter(change ->
                                        !change.undone() && change.foundAt().equals(revisions.get(history.variant()))))
                        .toList(),
                report.toString());
    }

    String text() {
        List<String> blocks = new ArrayList<>(
                comparisons.stream().map(ComparisonText.Format.TEXT::print).toList());
        if (comparisons.isEmpty() && !series.isEmpty()) {
            blocks.add(seriesText());
        }
        newChanges.forEach(change -> blocks.add(HistoryCommand.line(change)));
        return String.join("\n", blocks);
    }

    List<String> notes() {
        String why =
                switch (ended) {
                    case COMPLETE -> "done";
                    case SETTLED -> "the verdict was settled";
                    case BUDGET -> "the budget was spent";
                    case NO_RESULTS -> "no point has results on both sides, so it stopped";
                };
        long failed =
                runs.stream().filter(run -> run.status() != RunStatus.COMPLETE).count();
        return List.of(
                why + " after " + Figures.count(runs.size(), "run") + " and " + SweepProgress.time(seconds)
                        + (failed > 0 ? "; " + failed + " failed" : ""),
                "report: " + report);
    }

    void writeReport(Home home, Console console) {
        Report html = new Report(home, console);
        html.addRuns(
                runs.stream()
                        .flatMap(run -> home.archives().find(run.id()).stream())
                        .map(Path::toString)
                        .toList(),
                TableOptions.USUAL);
        html.replaceVerdicts(experiment, comparisons);
        html.addHistories(histories);
        html.write(Path.of(report));
    }

    /** With no baseline to judge by, success would let a broken set-up pass in CI. */
    int exitStatus() {
        if ((worst != null && worst.verdict().worse())
                || newChanges.stream().anyMatch(change -> change.kind() == Finding.Kind.REGRESSION)) {
            return ExitStatus.MATCHED;
        }
        return (worst == null ? series.isEmpty() : worst.baseline().runs() == 0)
                ? ExitStatus.UNREACHABLE
                : ExitStatus.DONE;
    }

    private String seriesText() {
        Set<String> varying = Parameters.varying(
                series.stream().map(SeriesSummary::parameters).toList());
        TextTable table = new TextTable("variant", "point", ">runs", ">failed", ">mean tps", ">CV", ">latency ms");
        Function<@Nullable Double, String> figure = value -> value == null ? "-" : Figures.rounded(value);
        series.forEach(one -> table.add(
                one.variant(),
                one.parameters()
                        .only(name -> name.equals(Point.CLIENTS) || varying.contains(name))
                        .toString(),
                String.valueOf(one.runs()),
                String.valueOf(one.failed()),
                figure.apply(one.meanTps()),
                one.cvPct() == null ? "-" : Figures.fixed(one.cvPct(), 1) + "%",
                figure.apply(one.latencyMs())));
        return table.text()
                + noise.stream()
                        .map(finding -> "\n" + ComparisonText.wrap(finding.describe(), "  "))
                        .collect(joining());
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
