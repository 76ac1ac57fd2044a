package dev.pgtremor.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.history.Timeline;
import dev.pgtremor.core.results.History;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.producers.inputs.PastRuns;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "history",
        description = "Shows a variant over its revisions, and where its level changed.",
        footer = {"", "Examples:", "  pgtremor history nightly", "  pgtremor history nightly/master --json"})
final class HistoryCommand extends Subcommand {
    /** The text shows so many of the newest revisions, and the JSON all. */
    private static final int SHOWN_REVISIONS = 10;

    @CommandLine.Parameters(
            paramLabel = "INPUT",
            arity = "1..*",
            description = "EXPERIMENT or EXPERIMENT/VARIANT; or archives, or a folder of them.")
    private List<String> inputs = List.of();

    record Entry(String experiment, @JsonUnwrapped History history) {}

    @Override
    public Integer call() {
        PastRuns past = loadHome().pastRuns(Labels.NONE, null, TableOptions.USUAL, 0);
        inputs.forEach(past::add);
        console().warn(past.warnings());
        List<Entry> histories = of(past.requireAll(), Rules.USUAL).stream()
                .map(snapshot -> new Entry(snapshot.experiment(), snapshot.history()))
                .toList();
        if (histories.isEmpty()) {
            throw Failure.badInput(Figures.printable(String.join(", ", inputs))
                    + " has no variant with runs of two revisions; label runs with --revision");
        }
        print(
                Map.of("histories", histories),
                () -> histories.stream().map(HistoryCommand::text).collect(joining("\n")));
        return ExitStatus.DONE;
    }

    static List<HistorySnapshot> of(PastRuns past, Rules rules) {
        return Timeline.of(past.counting().stream().sorted(Experiment.BY_START).toList(), rules);
    }

    static String line(History.Change change) {
        return ComparisonText.wrap(change.kind().label() + ": " + change.message(), "  ");
    }

    private static String text(Entry entry) {
        History history = entry.history();
        List<History.Revision> revisions = history.revisions();
        Set<String> varying = Parameters.varying(
                history.tracks().stream().map(History.Track::parameters).toList());
        TextTable table = new TextTable("point", "revision", ">runs", ">result", ">level");
        for (History.Track track : history.tracks()) {
            track.marks().stream()
                    .filter(mark -> mark.revision() >= revisions.size() - SHOWN_REVISIONS)
                    .forEach(mark -> table.add(
                            track.parameters()
                                    .only(name -> name.equals("clients") || varying.contains(name))
                                    .toString(),
                            revisions.get(mark.revision()).name(),
                            String.valueOf(mark.runs()),
                            Figures.rounded(mark.value()) + (track.metric() == Metric.TPS ? " tps" : " ms"),
                            Figures.rounded(mark.level())));
        }
        return Figures.printable(entry.experiment() + "/" + history.variant()) + ", over "
                + Figures.count(revisions.size(), "revision") + ":\n"
                + (history.changes().isEmpty()
                        ? "no change of level was found\n"
                        : history.changes().stream().map(HistoryCommand::line).collect(joining()))
                + "\n" + table.text();
    }
}
