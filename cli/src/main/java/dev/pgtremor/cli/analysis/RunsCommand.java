package dev.pgtremor.cli.analysis;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.rendering.RunTable;
import dev.pgtremor.cli.rendering.RunsDocument;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.experiments.Series;
import dev.pgtremor.core.results.Exclusion;
import dev.pgtremor.core.results.Note;
import dev.pgtremor.producers.inputs.InputResolver;
import dev.pgtremor.producers.inputs.PastRuns;
import dev.pgtremor.producers.inputs.RunFilter;
import dev.pgtremor.producers.publishing.Backlog;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "runs",
        description = "Lists the archived runs, oldest first.",
        subcommands = {
            RunsShowCommand.class,
            RunsCommand.SetNote.class,
            RunsCommand.Exclude.class,
            RunsCommand.Include.class,
            RunsDeleteCommand.class
        },
        footer = {
            "",
            "Examples:",
            "  pgtremor runs --experiment locks --since 7d",
            "  pgtremor runs show last",
            "  pgtremor runs note 78521c 'autovacuum was off'"
        })
public final class RunsCommand extends Subcommand {
    @Mixin
    private RunsFilterOptions filters;

    @Override
    public Integer call() {
        RunFilter filter = filter();
        Home home = loadHome();
        PastRuns past = home.pastRuns().only(filter).addArchive();
        console().warn(past.warnings());
        if (past.reports().isEmpty()) {
            console()
                    .note(
                            filter.isEmpty()
                                    ? "no runs in " + home.archives().folder()
                                            + " yet; 'pgtremor run -- pgbench ...' records one"
                                    : "no run in " + home.archives().folder() + " passes the filters");
        }
        if (json()) {
            console()
                    .printJson(RunsDocument.of(
                            past.reports(), home.annotations(), Series.of(past.counting()), past.warnings()));
        } else if (!past.reports().isEmpty()) {
            console().out().print(RunTable.text(past.reports(), home.annotations()));
        }
        return ExitStatus.DONE;
    }

    RunFilter filter() {
        return filters.filter();
    }

    @Command(name = "note", description = "Keeps a note with a run, in place of any earlier one.")
    static final class SetNote extends RunsSubcommand {
        record Document(String run, @Nullable String note) {}

        @CommandLine.Parameters(index = "0", paramLabel = "RUN", description = RUN)
        private String run = "";

        @CommandLine.Parameters(
                index = "1..*",
                arity = "1..*",
                paramLabel = "TEXT",
                description = "At most 1,000 characters. An empty text, '', removes the note.")
        private List<String> words = List.of();

        @Override
        void execute(Home home) {
            Event start = new InputResolver(home.archives()).startOfRun(run);
            String earlier = home.annotations().note(start.run());
            Note note = home.archives().notes().record(start, String.join(" ", words), System.currentTimeMillis());
            if (earlier != null && !earlier.equals(note.text())) {
                console().note("the note was: " + Figures.printable(earlier));
            }
            tellPipeline(home, Backlog::sendNotes);
            String text = note.text().isEmpty() ? null : note.text();
            print(
                    new Document(note.id(), text),
                    () -> "run " + note.id()
                            + (text == null ? " has no note" : " has the note: " + Figures.printable(text)) + "\n");
        }
    }

    abstract static class Mark extends RunsSubcommand {
        @CommandLine.Parameters(paramLabel = "RUN", description = RUN)
        private String run = "";

        private final boolean excluded;

        Mark(boolean excluded) {
            this.excluded = excluded;
        }

        @Override
        void execute(Home home) {
            Exclusion exclusion = home.archives()
                    .exclusions()
                    .record(new InputResolver(home.archives()).startOfRun(run), excluded, System.currentTimeMillis());
            tellPipeline(home, Backlog::sendExclusions);
            print(
                    Map.of("run", exclusion.id(), "excluded", excluded),
                    () -> "run " + exclusion.id()
                            + (excluded ? " no longer counts in its series\n" : " counts in its series\n"));
        }
    }

    @Command(
            name = "exclude",
            description = "Takes a spoiled run out of its series and of every verdict. Its archive stays.")
    static final class Exclude extends Mark {
        Exclude() {
            super(true);
        }
    }

    @Command(name = "include", description = "Lets an excluded run count again.")
    static final class Include extends Mark {
        Include() {
            super(false);
        }
    }
}
