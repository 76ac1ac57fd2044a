package dev.pgtremor.cli.analysis;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.rendering.HistoryText;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.history.Timeline;
import dev.pgtremor.core.results.History;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.producers.inputs.PastRuns;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "history",
        description = "Shows a variant over its revisions, and where its level changed.",
        footer = {"", "Examples:", "  pgtremor history nightly", "  pgtremor history nightly/master --json"})
public final class HistoryCommand extends Subcommand {
    @CommandLine.Parameters(
            paramLabel = "INPUT",
            arity = "1..*",
            description = "EXPERIMENT or EXPERIMENT/VARIANT; or archives, or a folder of them.")
    private List<String> inputs = List.of();

    record Entry(String experiment, @JsonUnwrapped History history) {}

    @Override
    public Integer call() {
        PastRuns past = loadHome().pastRuns();
        inputs.forEach(past::add);
        console().warn(past.warnings());
        List<RunResult> runs = past.requireAll().counting().stream()
                .sorted(Experiment.BY_START)
                .toList();
        List<Entry> histories = Timeline.of(runs).stream()
                .map(snapshot -> new Entry(snapshot.experiment(), snapshot.history()))
                .toList();
        if (histories.isEmpty()) {
            throw Failure.badInput(Figures.printable(String.join(", ", inputs))
                    + " has no variant with runs of two revisions; label runs with --revision");
        }
        print(
                Map.of("histories", histories),
                () -> histories.stream()
                        .map(entry -> HistoryText.of(entry.experiment(), entry.history()))
                        .collect(joining("\n")));
        return ExitStatus.DONE;
    }
}
