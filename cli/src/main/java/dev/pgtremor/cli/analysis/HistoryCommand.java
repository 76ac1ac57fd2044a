package dev.pgtremor.cli.analysis;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.command.TableFlags;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.rendering.HistoryText;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.history.Timeline;
import dev.pgtremor.core.results.History;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.inputs.RevisionRuns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "history",
        description = "Shows a variant over its revisions, and where its level changed.",
        footer = {
            "",
            "Examples:",
            "  pgtremor history nightly",
            "  pgtremor history nightly/master --json",
            "  pgtremor history by-revision.csv",
            "  pgtremor history --revision 17 old/ --revision 18 a.log b.log"
        })
public final class HistoryCommand extends Subcommand {
    @CommandLine.Parameters(
            paramLabel = "INPUT",
            arity = "1..*",
            description =
                    "EXPERIMENT or EXPERIMENT/VARIANT; archives; a table with a column 'revision'; logs, with --revision; or a folder.")
    private List<String> inputs = List.of();

    @Mixin
    private TableFlags tables;

    private List<String> revisions = List.of();

    /** How many inputs stood before each revision on the command line. */
    private final List<Integer> places = new ArrayList<>();

    @Option(
            names = "--revision",
            paramLabel = "NAME",
            description = "The revision of the logs that follow it. Repeat it for each revision, oldest first.")
    void revisions(List<String> soFar) {
        revisions = List.copyOf(soFar);
        while (places.size() < revisions.size()) {
            places.add(inputs.size());
        }
    }

    record Entry(String experiment, @JsonUnwrapped History history) {}

    @Override
    public Integer call() {
        Home home = loadHome();
        TableOptions options = tables.options(List.of(), null).withRevisions();
        List<RunResult> runs =
                RevisionRuns.read(byRevision(), () -> home.pastRuns(Labels.NONE, null, options, 0), console()::warn);
        List<Entry> histories = Timeline.of(runs).stream()
                .map(snapshot -> new Entry(snapshot.experiment(), snapshot.history()))
                .toList();
        if (histories.isEmpty()) {
            throw Failure.badInput(
                    Figures.printable(String.join(", ", inputs))
                            + " has no variant with runs of two revisions; label runs with --revision, or give a table with a column 'revision'");
        }
        print(
                Map.of("histories", histories),
                () -> histories.stream()
                        .map(entry -> HistoryText.of(entry.experiment(), entry.history()))
                        .collect(joining("\n")));
        return ExitStatus.DONE;
    }

    /** One revision is that of all logs, and as many as there are inputs go with them in turn, wherever they stand. */
    private List<RevisionRuns.Inputs> byRevision() {
        if (revisions.stream().anyMatch(String::isBlank)) {
            throw Failure.badInput("--revision needs a name");
        }
        if (revisions.size() <= 1) {
            return List.of(new RevisionRuns.Inputs(inputs, revisions.isEmpty() ? null : revisions.get(0)));
        }
        List<Integer> starts = revisions.size() == inputs.size()
                ? IntStream.range(0, inputs.size()).boxed().toList()
                : places;
        List<RevisionRuns.Inputs> groups = new ArrayList<>();
        groups.add(new RevisionRuns.Inputs(inputs.subList(0, starts.get(0)), null));
        for (int i = 0; i < starts.size(); i++) {
            List<String> words =
                    inputs.subList(starts.get(i), i + 1 < starts.size() ? starts.get(i + 1) : inputs.size());
            if (words.isEmpty()) {
                throw Failure.badInput("no input follows --revision " + Figures.printable(revisions.get(i))
                        + "; put each --revision before its logs");
            }
            groups.add(new RevisionRuns.Inputs(words, revisions.get(i)));
        }
        return groups;
    }
}
