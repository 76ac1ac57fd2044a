package dev.pgtremor.sinks.alerts;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.experiments.Pace;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.runs.RunReport;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * What the runs of one command have shown about one experiment, for receivers that are told without the pipeline. Its
 * fields are a stored format.
 *
 * @param timeMs when it was drawn up, which is the version of its conclusions
 * @param variants those that the command ran
 * @param holding the ids of all conclusions that hold, news or not
 */
public record Notice(
        String experiment, long timeMs, List<Finding> findings, Set<String> variants, Set<String> holding) {
    public Notice {
        requireNonNull(experiment, "experiment is missing");
        findings = List.copyOf(findings);
        variants = Set.copyOf(variants);
        holding = Set.copyOf(holding);
    }

    /**
     * Finds what the pipeline would have told of these runs: their own findings, the conclusions that they have a part in,
     * and those that they brought about or withdrew.
     *
     * @param reports at least one, and all of one experiment
     * @param experiment with these runs, which it then forgets
     * @param verdicts the command's own, by the candidate's variant. A regression among them fails the command, so it is
     *     told even if the experiment does not show it.
     */
    public static Notice of(
            List<RunReport> reports, Experiment experiment, Map<String, Comparison> verdicts, long nowMs) {
        List<RunResult> runs = reports.stream().map(RunReport::result).toList();
        String name = runs.get(0).experiment();
        long endMs = runs.stream().mapToLong(RunResult::endMs).max().orElseThrow();
        Map<String, RunResult> latestOfVariant = new TreeMap<>();
        runs.forEach(run -> latestOfVariant.put(run.variant(), run));

        List<Finding> findings = new ArrayList<>();
        reports.forEach(report -> findings.addAll(report.findings()));
        findings.addAll(ranSlow(runs, experiment));

        Map<String, Finding> after = openConclusions(experiment);
        Set<String> theirs = new HashSet<>();
        latestOfVariant
                .values()
                .forEach(run -> experiment.findingsAbout(run).forEach(finding -> theirs.add(finding.id())));
        verdicts.forEach((variant, verdict) -> {
            if (verdict.verdict().worse()
                    && after.values().stream().noneMatch(finding -> isRegressionOf(variant, finding))) {
                Finding own = regression(name, variant, verdict);
                after.put(own.id(), own);
            }
        });
        runs.forEach(run -> experiment.forget(run.id()));
        Map<String, Finding> before = openConclusions(experiment);

        before.values().stream()
                .filter(finding -> !after.containsKey(finding.id()))
                .forEach(finding -> findings.add(finding.withdrawn().stamped(nowMs, endMs)));
        after.values().stream()
                .filter(finding -> theirs.contains(finding.id())
                        || !before.containsKey(finding.id())
                        || before.get(finding.id()).kind() != finding.kind())
                .forEach(finding ->
                        findings.add(finding.stamped(nowMs, finding.timeMs() > 0 ? finding.timeMs() : endMs)));
        return new Notice(name, nowMs, findings, latestOfVariant.keySet(), after.keySet());
    }

    /** Whether a conclusion that was told earlier no longer holds, as after a run was excluded. */
    boolean withdraws(Finding told) {
        return !told.kind().withinRun()
                && told.experiment().equals(experiment)
                && variants.contains(told.variant())
                && !holding.contains(told.id());
    }

    private static Map<String, Finding> openConclusions(Experiment experiment) {
        Map<String, Finding> open = new TreeMap<>();
        for (Conclusion conclusion : experiment.conclusions()) {
            // A run that is still going belongs to another command.
            if (conclusion instanceof Finding finding
                    && finding.state() == Finding.State.OPEN
                    && finding.kind() != Finding.Kind.RUNNING_SLOW) {
                open.put(finding.id(), finding);
            }
        }
        return open;
    }

    /** Such a finding lasts only while its run does. Its versions are below any of the pipeline's, which may have told it live. */
    private static List<Finding> ranSlow(List<RunResult> runs, Experiment experiment) {
        Map<String, List<RunResult>> byVariant =
                experiment.counting().stream().collect(Collectors.groupingBy(RunResult::variant));
        List<Finding> findings = new ArrayList<>();
        for (RunResult run : runs) {
            List<RunResult> earlier = byVariant.getOrDefault(experiment.baselineVariant(), List.of()).stream()
                    .filter(peer -> peer.startMs() < run.startMs())
                    .toList();
            Pace.ever(run, byVariant.getOrDefault(run.variant(), List.of()), earlier)
                    .ifPresent(slow -> findings.addAll(List.of(
                            slow.stamped(1, run.endMs()), slow.withdrawn().stamped(2, run.endMs()))));
        }
        return findings;
    }

    private static boolean isRegressionOf(String variant, Finding finding) {
        return finding.kind() == Finding.Kind.REGRESSION
                && finding.variant().equals(variant)
                && !finding.id().startsWith(HistorySnapshot.ID_PREFIX);
    }

    private static Finding regression(String experiment, String variant, Comparison verdict) {
        // An alert's title names the kind, with which the verdict's sentence begins.
        String message = verdict.message().replaceFirst("^\\w+: ", "")
                + (verdict.explanation() == null ? "" : " " + verdict.explanation());
        return Finding.acrossRuns(
                "check-" + new Digest().add(experiment).add(variant).hex(),
                Finding.Kind.REGRESSION,
                experiment,
                variant,
                null,
                message);
    }
}
