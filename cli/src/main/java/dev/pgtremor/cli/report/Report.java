package dev.pgtremor.cli.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.experiments.Conclusions;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.VerdictSnapshot;
import dev.pgtremor.core.runs.RunFollower;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.dashboards.FrontEnd;
import dev.pgtremor.dashboards.Overview;
import dev.pgtremor.dashboards.RunView;
import dev.pgtremor.dashboards.VerdictRuns;
import dev.pgtremor.producers.archive.Annotations;
import dev.pgtremor.producers.archive.RunVisitor;
import dev.pgtremor.producers.inputs.PastRuns;
import dev.pgtremor.producers.inputs.Sides;
import dev.pgtremor.sweep.results.SweepResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The contents of an HTML report, from the same analysis as the pipeline's. Warnings go to the home's notes. */
public final class Report implements RunVisitor {
    private final Home home;

    private final Map<String, RunView> views = new LinkedHashMap<>();
    private final List<Overview.Row> rows = new ArrayList<>();
    private final List<Conclusion> conclusions = new ArrayList<>();
    private final List<PastRuns> read = new ArrayList<>();
    private @Nullable RunView current;
    /** Set where the sides were named one by one, and need not be variants of an experiment. */
    private @Nullable VerdictRuns compared;

    private Report(Home home) {
        this.home = home;
    }

    /** Each experiment among the inputs gets its series and its verdicts. */
    public static Report ofRuns(Home home, List<String> inputs, TableOptions tables) {
        Report report = new Report(home);
        report.addRuns(inputs, tables);
        return report;
    }

    /** A sweep's runs, with the verdicts by its plan's rules, and histories that reach back beyond those runs. */
    public static Report ofSweep(Home home, SweepResult sweep) {
        List<String> archives = sweep.runs().stream()
                .flatMap(run -> home.archives().find(run.id()).stream())
                .map(Path::toString)
                .toList();
        Report report = ofRuns(home, archives, TableOptions.USUAL);
        List<Conclusion> conclusions = report.conclusions;
        conclusions.removeIf(VerdictSnapshot.class::isInstance);
        sweep.comparisons()
                .forEach(comparison -> conclusions.add(new VerdictSnapshot(
                        "verdict-" + conclusions.size(), 0, 0, true, sweep.experiment(), 0, comparison)));
        conclusions.addAll(sweep.histories());
        return report;
    }

    static Report ofComparison(
            Home home, @Nullable String table, String baseline, String candidate, TableOptions tables) {
        Report report = new Report(home);
        report.addComparison(table, baseline, candidate, tables);
        return report;
    }

    private void addRuns(List<String> inputs, TableOptions tables) {
        PastRuns past = read(Labels.NONE, inputs, tables);
        past.warnings().forEach(warning -> home.notes().accept("warning: " + warning.describe()));
        if (past.reports().isEmpty()) {
            past.requireAll();
        }
        if (past.reports().isEmpty()) {
            throw Failure.badInput(String.join(", ", inputs) + " holds no run");
        }
        past.counting().stream()
                .collect(Collectors.groupingBy(RunResult::experiment, LinkedHashMap::new, Collectors.toList()))
                .forEach((name, runs) -> {
                    Experiment experiment = new Experiment(name);
                    runs.forEach(experiment::accept);
                    // Logs and tables do not say when they ran, so their order decides the baseline.
                    boolean timed = runs.stream().allMatch(run -> run.startMs() > 0);
                    conclusions.addAll(
                            timed
                                    ? experiment.conclusions()
                                    : Conclusions.of(name, runs, runs.get(0).variant()));
                });
    }

    private void addComparison(@Nullable String table, String baseline, String candidate, TableOptions tables) {
        Sides sides = table != null
                ? Sides.inFile(
                        table,
                        home.standardInput(),
                        tables,
                        name -> home.pastRuns(
                                new Labels(Labels.DEFAULT, name, null, false, Parameters.NONE),
                                null,
                                TableOptions.USUAL,
                                0),
                        home.notes())
                : Sides.of(
                        baseline,
                        candidate,
                        (word, name) -> read(
                                new Labels(Labels.DEFAULT, name, null, false, Parameters.NONE), List.of(word), tables),
                        home.notes());
        Comparison comparison = sides.compare(Rules.carriedBy(sides.candidate().runs()));
        List<RunResult> runs = Stream.concat(sides.baseline().runs().stream(), sides.candidate().runs().stream())
                .toList();
        if (table != null) {
            runs.forEach(run -> rows.add(Overview.Row.of(run, false, 0)));
        }
        VerdictSnapshot verdict = new VerdictSnapshot("verdict", 0, 0, true, Labels.DEFAULT, 0, comparison);
        conclusions.add(verdict);
        compared = new VerdictRuns(
                verdict, sides.baseline().runs(), sides.candidate().runs());
        conclusions.addAll(Conclusions.ofSeries(runs));
    }

    String html() {
        Overview overview = Overview.of(rows, conclusions);
        List<RunResult> counting =
                read.stream().flatMap(past -> past.counting().stream()).toList();
        List<VerdictRuns> verdicts = compared != null
                ? List.of(compared)
                : overview.verdicts().stream()
                        .map(verdict -> VerdictRuns.among(counting, verdict))
                        .toList();
        return FrontEnd.report(overview, List.copyOf(views.values()), verdicts);
    }

    /** Fails if an input could not be read, although the others were. */
    void requireAll() {
        read.forEach(PastRuns::requireAll);
    }

    @Override
    public void begin(Event first) {
        begin(first, new RunFollower(first));
    }

    @Override
    public void begin(Event first, RunFollower analysis) {
        current = new RunView(first, analysis);
        views.putIfAbsent(first.run(), current);
    }

    @Override
    public void analysed(Event event, List<Finding> changed) {
        requireNonNull(current).draw(event, changed);
    }

    @Override
    public void event(Event event) {
        requireNonNull(current).accept(event);
    }

    @Override
    public void end() {
        requireNonNull(current).finish();
    }

    private PastRuns read(Labels labels, List<String> inputs, TableOptions tables) {
        PastRuns past = home.pastRuns(labels, null, tables, 0).showing(this);
        past.addAll(inputs);

        Annotations annotations = home.annotations();
        for (RunReport report : past.reports()) {
            String id = report.result().id();
            String file = fileName(requireNonNullElse(annotations.file(id), past.sourceOf(report)), id);
            rows.add(Overview.Row.of(
                            report.result(),
                            annotations.excluded(id),
                            report.withoutParts().size())
                    .annotated(file, annotations.note(id)));
        }
        read.add(past);
        return past;
    }

    /** Leaves out the folders, because a report is sent to others. An archive's name would only repeat the run's id. */
    private static @Nullable String fileName(String source, String run) {
        String name = source.substring(source.lastIndexOf('/') + 1);
        return name.isEmpty() || name.startsWith(run) ? null : name;
    }
}
