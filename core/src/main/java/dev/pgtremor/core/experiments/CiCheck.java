package dev.pgtremor.core.experiments;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.results.VerdictSnapshot;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Rules;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a run fails a CI job, with no pipeline.
 *
 * @param failOn the kinds of finding that fail it
 * @param baseline runs that it must not be worse than; they replace the experiment's own baseline
 * @param failOnInconclusive whether an inconclusive verdict fails it too
 */
public record CiCheck(Set<Finding.Kind> failOn, @Nullable Arm baseline, boolean failOnInconclusive) {
    private static final String FLAG = "--fail-on";

    private static final Set<Finding.Kind> RELATIVE_TO_BASELINE =
            Set.of(Finding.Kind.REGRESSION, Finding.Kind.IMPROVEMENT, Finding.Kind.RUNNING_SLOW);

    /**
     * The comparison with the baseline, if there is one, and the findings whose kinds fail the job.
     *
     * @param unsettled whether the comparison is inconclusive or an unproven regression, and that fails the job
     */
    public record Outcome(@Nullable Comparison comparison, List<Finding> matched, boolean unsettled) {
        public boolean failed() {
            return (comparison != null && comparison.verdict().worse()) || !matched.isEmpty() || unsettled;
        }
    }

    public CiCheck(Set<Finding.Kind> failOn, @Nullable Arm baseline) {
        this(failOn, baseline, false);
    }

    /** Reads the values of a run's --fail-on, which are kinds of finding or "inconclusive". */
    public static CiCheck of(List<String> labels, @Nullable Arm baseline) {
        Predicate<String> inconclusive = label -> label.strip().equalsIgnoreCase(Verdict.INCONCLUSIVE.label());
        return new CiCheck(
                labels.stream()
                        .filter(inconclusive.negate())
                        .map(label -> Finding.Kind.named(label, FLAG))
                        .collect(Collectors.toSet()),
                baseline,
                labels.stream().anyMatch(inconclusive));
    }

    /** Reads the values of --fail-on for a command whose result is a verdict. A mixed verdict counts as a regression. */
    public static Set<Verdict> verdicts(List<String> labels) {
        Set<Verdict> verdicts = EnumSet.noneOf(Verdict.class);
        for (String label : labels) {
            verdicts.add(Stream.of(Verdict.values())
                    .filter(verdict -> verdict.label().equalsIgnoreCase(label.strip()))
                    .findFirst()
                    .orElseThrow(() -> Failure.badInput(FLAG + ": '" + Figures.printable(label)
                            + "' is no verdict; the verdicts are "
                            + Stream.of(Verdict.values()).map(Verdict::label).collect(joining(", ")))));
        }
        if (verdicts.contains(Verdict.REGRESSION)) {
            verdicts.add(Verdict.MIXED);
        }
        return verdicts;
    }

    /** Checks the runs of one command. Their experiment is loaded only if its verdict or a kind across runs is asked for. */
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
        if (failOnInconclusive && comparison == null) {
            Comparison unsettled = unsettledVerdict(experiment.get(), runs);
            return new Outcome(unsettled, findings, unsettled != null);
        }
        return new Outcome(
                comparison,
                findings,
                failOnInconclusive && comparison != null && comparison.verdict() == Verdict.INCONCLUSIVE);
    }

    /**
     * The verdict on a variant of these runs, if it is inconclusive, or a regression without the evidence for a finding. Else
     * a clear fall would pass where a noisier one fails. The baseline's own runs have no verdict.
     */
    private static @Nullable Comparison unsettledVerdict(Experiment experiment, List<RunResult> runs) {
        Set<String> variants = runs.stream().map(RunResult::variant).collect(Collectors.toSet());
        List<Conclusion> conclusions = experiment.conclusions();
        Set<String> ids = conclusions.stream().map(Conclusion::id).collect(Collectors.toSet());
        for (Conclusion conclusion : conclusions) {
            if (conclusion instanceof VerdictSnapshot snapshot
                    && variants.contains(snapshot.comparison().candidate().name())) {
                Comparison comparison = snapshot.comparison();
                boolean proven = ids.containsAll(Conclusions.verdictIds(
                        snapshot.experiment(), comparison.candidate().name()));
                if (comparison.verdict() == Verdict.INCONCLUSIVE
                        || (comparison.verdict().worse() && !proven)) {
                    return comparison;
                }
            }
        }
        return null;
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
