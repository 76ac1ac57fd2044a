package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.experiments.Conclusions;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.VerdictSnapshot;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.dashboards.FrontEnd;
import dev.pgtremor.dashboards.Overview;
import dev.pgtremor.dashboards.RunView;
import dev.pgtremor.producers.archive.RunVisitor;
import dev.pgtremor.producers.inputs.PastRuns;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers what a report shows: the same analysis as the pipeline's, done here. */
final class Report implements RunVisitor {
    private final Home home;
    private final Console console;
    private final Map<String, RunView> views = new LinkedHashMap<>();
    private final List<Overview.Row> rows = new ArrayList<>();
    private final List<Conclusion> conclusions = new ArrayList<>();
    private final List<PastRuns> read = new ArrayList<>();
    private @Nullable RunView current;

    Report(Home home, Console console) {
        this.console = console;
        this.home = home;
    }

    /** Each experiment among them gets its series and its verdicts. */
    void addRuns(List<String> inputs, TableOptions tables) {
        PastRuns past = read(Labels.NONE, inputs, tables);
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
                                    ? experiment.conclusions(Rules.USUAL)
                                    : Conclusions.of(name, runs, runs.get(0).variant(), Rules.USUAL));
                });
    }

    void addComparison(@Nullable String table, String baseline, String candidate, TableOptions tables) {
        Sides sides = table != null
                ? Sides.ofTable(console, table, tables)
                : Sides.of(
                        console,
                        baseline,
                        candidate,
                        (word, name) -> read(
                                new Labels(Labels.DEFAULT, name, null, false, Parameters.NONE), List.of(word), tables));
        Comparison comparison = sides.compare(Rules.USUAL);
        List<RunResult> runs = Stream.concat(sides.baseline().runs().stream(), sides.candidate().runs().stream())
                .toList();
        if (table != null) {
            runs.forEach(run -> rows.add(Overview.Row.of(run, false, 0)));
        }
        conclusions.add(new VerdictSnapshot("verdict", 0, 0, true, Labels.DEFAULT, 0, comparison));
        conclusions.addAll(Conclusions.ofSeries(runs));
    }

    /** For verdicts that were drawn by other rules than the usual ones. */
    void replaceVerdicts(String experiment, List<Comparison> comparisons) {
        conclusions.removeIf(VerdictSnapshot.class::isInstance);
        comparisons.forEach(comparison -> conclusions.add(
                new VerdictSnapshot("verdict-" + conclusions.size(), 0, 0, true, experiment, 0, comparison)));
    }

    /** For histories that reach back beyond the report's own runs. */
    void addHistories(List<HistorySnapshot> histories) {
        conclusions.addAll(histories);
    }

    /** Fails if a report must not, or cannot, go there. */
    static void requireWritable(Path file) {
        try {
            if (Files.isRegularFile(file) && Files.size(file) > 0 && !isHtml(file)) {
                throw Failure.badInput(
                        file + " exists and is no HTML file, so it is not overwritten; name another with -o");
            }
        } catch (IOException e) {
            throw Failure.badInput("cannot write " + file + " (" + Failure.reason(e) + ")", e);
        }
        if (Files.isDirectory(file)
                || !Files.isWritable(
                        Files.exists(file)
                                ? file
                                : file.toAbsolutePath().resolve("..").normalize())) {
            throw Failure.badInput("cannot write " + file + "; name a file in a folder that you can write to");
        }
    }

    /** Returns the file's size. */
    long write(Path file) {
        byte[] html = FrontEnd.report(Overview.of(rows, conclusions), List.copyOf(views.values()))
                .getBytes(UTF_8);
        requireWritable(file);
        try {
            Files.write(file, html);
            return html.length;
        } catch (IOException e) {
            throw Failure.badInput("cannot write " + file + " (" + Failure.reason(e) + ")", e);
        }
    }

    /** Fails if an input could not be read, although the others were. */
    void requireAll() {
        read.forEach(PastRuns::requireAll);
    }

    @Override
    public void begin(Event first) {
        current = new RunView(first);
        views.putIfAbsent(first.run(), current);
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
        console.warn(past.warnings());
        Set<String> excluded = home.archives().exclusions().excludedRuns();
        past.reports()
                .forEach(report -> rows.add(Overview.Row.of(
                        report.result(),
                        excluded.contains(report.result().id()),
                        report.findings().size())));
        read.add(past);
        return past;
    }

    /** A slip such as "-o run.log" must not cost a night's results. */
    private static boolean isHtml(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return file.toString().matches("(?is).*\\.html?") || new String(in.readNBytes(1), UTF_8).equals("<");
        }
    }
}
