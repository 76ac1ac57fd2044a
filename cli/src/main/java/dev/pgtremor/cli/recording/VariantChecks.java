package dev.pgtremor.cli.recording;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.rendering.ComparisonText;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.experiments.CiCheck;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.output.ScriptLabels;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.runs.RunReport;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Applies --against and --fail-on to the runs of one command. Each variant that a script has run is checked on its own. */
final class VariantChecks {
    private final Home home;
    private final CiCheck ciCheck;
    private final Consumer<String> notes;
    private final Map<String, Experiment> experiments = new HashMap<>();
    private final Map<Notifier.Subject, Comparison> verdicts = new HashMap<>();

    VariantChecks(Home home, CiCheck ciCheck, Consumer<String> notes) {
        this.home = home;
        this.ciCheck = ciCheck;
        this.notes = notes;
    }

    /** Prints each comparison and each match, and returns whether any of them fails the command. */
    boolean fail(List<RunReport> reports) {
        Map<Notifier.Subject, List<RunReport>> byVariant = reports.stream()
                .collect(Collectors.groupingBy(
                        report -> subjectOf(report.result()), LinkedHashMap::new, Collectors.toList()));
        boolean failed = false;
        for (Map.Entry<Notifier.Subject, List<RunReport>> variant : byVariant.entrySet()) {
            Notifier.Subject subject = variant.getKey();
            CiCheck.Outcome checked = ciCheck.check(
                    variant.getValue(), () -> experiments.computeIfAbsent(subject.experiment(), home::experiment));
            if (checked.comparison() != null) {
                verdicts.put(subject, checked.comparison());
                if (byVariant.size() > 1) {
                    notes.accept("for " + Figures.printable(subject.experiment() + "/" + subject.variant()) + ":");
                }
                print(checked.comparison());
            }
            checked.matched().forEach(finding -> notes.accept("--fail-on matched " + finding.describe()));
            if (checked.unsettled()) {
                notes.accept(
                        checked.comparison() != null
                                        && checked.comparison().verdict().worse()
                                ? "--fail-on inconclusive matched a regression that more runs have yet to prove"
                                : "--fail-on matched the verdict inconclusive");
            }
            failed |= checked.failed();
        }
        return failed;
    }

    /** Those that {@link #fail} has reached. */
    Map<Notifier.Subject, Comparison> verdicts() {
        return verdicts;
    }

    /** In a saved log, a wrapped line that begins with clients=8 must not pass for a script's labels. */
    private void print(Comparison comparison) {
        ComparisonText.Format.TEXT
                .print(comparison)
                .lines()
                .filter(line -> !line.isEmpty())
                .forEach(line ->
                        notes.accept(ScriptLabels.isLabelLine("pgtremor: " + line) ? "... " + line.strip() : line));
    }

    private static Notifier.Subject subjectOf(RunResult run) {
        return new Notifier.Subject(run.experiment(), run.variant());
    }
}
