package dev.pgtremor.cli;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.experiments.Pace;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Rules;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Judges a run for CI, with no stack: --against and --fail-on. */
final class Gate {
    @Option(
            names = "--fail-on",
            paramLabel = "KIND",
            split = ",",
            description = "Exit with 3 on a finding of these kinds, such as spike,stall or regression.")
    private List<String> failOn = new ArrayList<>();

    @Option(
            names = "--against",
            paramLabel = "INPUT",
            description = "Compare the run with these, and exit with 3 on a regression.")
    private @Nullable String against;

    private Set<Finding.Kind> kinds = Set.of();
    private @Nullable Arm baseline;

    /** Checks the options and reads the baseline before the benchmark starts, so that "last" is the run before it. */
    void prepare(Home home, Console console) {
        kinds = failOn.stream()
                .map(label -> Finding.Kind.named(label, "--fail-on"))
                .collect(Collectors.toSet());
        if ("-".equals(against)) {
            throw Failure.badInput("--against cannot read standard input, which is the benchmark's");
        }
        baseline = against == null
                ? null
                : Sides.arm(console, Sides.read(home, console, against, TableOptions.USUAL, 0), against);
    }

    /** Returns whether the gate is shut, after saying why. */
    boolean shut(Home home, List<RunReport> reports, Consumer<String> notes) {
        List<RunResult> runs = reports.stream().map(RunReport::result).toList();
        List<Finding> findings = new ArrayList<>(
                reports.stream().flatMap(report -> report.findings().stream()).toList());
        boolean worse = baseline != null && judgeAgainst(baseline, runs, findings, notes);
        if (kinds.stream().anyMatch(kind -> !kind.withinRun())) {
            findings.addAll(inExperiment(home, runs));
        }
        List<Finding> matched = findings.stream()
                .filter(finding -> kinds.contains(finding.kind()))
                .toList();
        matched.forEach(finding -> notes.accept("--fail-on matched " + finding.describe()));
        return worse || !matched.isEmpty();
    }

    private static boolean judgeAgainst(
            Arm baseline, List<RunResult> runs, List<Finding> findings, Consumer<String> notes) {
        Comparison comparison = new Sides(baseline, new Arm("this run", runs), "--against").compare(Rules.USUAL);
        ComparisonText.Format.TEXT
                .print(comparison)
                .lines()
                .filter(line -> !line.isEmpty())
                .forEach(notes);
        RunResult run = runs.get(0);
        if (comparison.verdict() == Verdict.IMPROVEMENT) {
            findings.add(Finding.acrossRuns(
                    run.id(),
                    Finding.Kind.IMPROVEMENT,
                    run.experiment(),
                    run.variant(),
                    run.id(),
                    comparison.message()));
        }
        runs.forEach(each -> Pace.ever(each, runs, baseline.runs()).ifPresent(findings::add));
        return comparison.verdict().worse();
    }

    /** What the fluctuation job would say of these runs, given the archive. */
    private List<Finding> inExperiment(Home home, List<RunResult> runs) {
        Experiment experiment = new Experiment(runs.get(0).experiment());
        home.pastRuns(Labels.NONE, null, TableOptions.USUAL, 0)
                .addExperiment(runs.get(0).experiment())
                .reports()
                .forEach(report -> experiment.accept(report.result()));
        home.archives().exclusions().all().forEach(experiment::accept);
        // With --against, that is the baseline, and not the experiment's.
        return runs.stream()
                .flatMap(run -> experiment.findingsAbout(run, Rules.USUAL).stream())
                .distinct()
                .filter(finding -> baseline == null
                        || !EnumSet.of(Finding.Kind.REGRESSION, Finding.Kind.IMPROVEMENT, Finding.Kind.RUNNING_SLOW)
                                .contains(finding.kind()))
                .toList();
    }
}
