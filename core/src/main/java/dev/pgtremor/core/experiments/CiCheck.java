package dev.pgtremor.core.experiments;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Rules;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a run fails a CI job, with no pipeline.
 *
 * @param failOn the kinds of finding that fail it
 * @param baseline runs that it must not be worse than; they replace the experiment's own baseline
 */
public record CiCheck(Set<Finding.Kind> failOn, @Nullable Arm baseline) {
    private static final Set<Finding.Kind> RELATIVE_TO_BASELINE =
            Set.of(Finding.Kind.REGRESSION, Finding.Kind.IMPROVEMENT, Finding.Kind.RUNNING_SLOW);

    /** The comparison with the baseline, if there is one, and the findings whose kinds fail the job. */
    public record Outcome(@Nullable Comparison comparison, List<Finding> matched) {
        public boolean failed() {
            return (comparison != null && comparison.verdict().worse()) || !matched.isEmpty();
        }
    }

    /** Checks the runs of one command. Their experiment is loaded only if a kind across runs is asked for. */
    public Outcome check(List<RunReport> reports, Supplier<Experiment> experiment) {
        List<RunResult> runs = reports.stream().map(RunReport::result).toList();
        List<Finding> findings = new ArrayList<>();
        reports.forEach(report -> findings.addAll(report.findings()));
        Comparison comparison = baseline == null ? null : compare(baseline, runs, findings);
        if (failOn.stream().anyMatch(kind -> !kind.withinRun())) {
            Experiment loaded = experiment.get();
            runs.stream()
                    .flatMap(run -> loaded.findingsAbout(run).stream())
                    .distinct()
                    .filter(finding -> baseline == null || !RELATIVE_TO_BASELINE.contains(finding.kind()))
                    .forEach(findings::add);
        }
        findings.removeIf(finding -> !finding.matches(failOn));
        // A recurring finding that matches speaks for its parts.
        Set<String> matched = findings.stream().map(Finding::id).collect(Collectors.toSet());
        findings.removeIf(finding -> matched.contains(finding.partOf()));
        return new Outcome(comparison, findings);
    }

    /** Compares the runs with the baseline, and adds the findings that this gives. */
    private static Comparison compare(Arm baseline, List<RunResult> runs, List<Finding> findings) {
        Arm candidate = new Arm("this run", runs);
        Comparisons.mismatch(baseline, candidate, Rules.USUAL).ifPresent(problem -> {
            throw Failure.badInput("--against: " + Figures.printable(problem));
        });
        Comparison comparison = Comparisons.compare(baseline, candidate, Rules.USUAL);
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
        return comparison;
    }
}
