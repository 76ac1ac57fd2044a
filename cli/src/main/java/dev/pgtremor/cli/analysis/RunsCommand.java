package dev.pgtremor.cli.analysis;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.rendering.RunText;
import dev.pgtremor.cli.rendering.RunsDocument;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.experiments.Series;
import dev.pgtremor.core.results.Exclusion;
import dev.pgtremor.producers.inputs.InputResolver;
import dev.pgtremor.producers.inputs.PastRuns;
import dev.pgtremor.producers.publishing.Backlog;
import dev.pgtremor.transport.KafkaSettings;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "runs",
        description = "Lists the archived runs, oldest first.",
        subcommands = {RunsCommand.Exclude.class, RunsCommand.Include.class, RunsCommand.Delete.class})
public final class RunsCommand extends Subcommand {
    @Override
    public Integer call() {
        Home home = loadHome();
        PastRuns past = home.pastRuns().addArchive();
        console().warn(past.warnings());
        if (past.reports().isEmpty()) {
            console()
                    .note("no runs in " + home.archives().folder() + " yet; 'pgtremor run -- pgbench ...' records one");
        }
        Set<String> excluded = home.archives().exclusions().excludedRuns();
        print(
                RunsDocument.of(past.reports(), excluded, Series.of(past.counting()), past.warnings()),
                () -> past.reports().isEmpty() ? "" : RunText.table(past.reports(), excluded));
        return ExitStatus.DONE;
    }

    private static void tellPipeline(Home home, Consumer<Backlog> news) {
        try {
            KafkaSettings kafka = home.pipeline().orElseThrow(() -> Failure.unreachable("no stack is up"));
            news.accept(Backlog.open(home.archives(), kafka));
        } catch (Failure | KafkaException e) {
            home.notes().accept(e.getMessage() + "; the next 'pgtremor up' or 'pgtremor publish' tells the pipeline");
        }
    }

    abstract static class Mark extends Subcommand {
        @CommandLine.Parameters(paramLabel = "RUN", description = "A run's id, or last.")
        private String run = "";

        private final boolean excluded;

        Mark(boolean excluded) {
            this.excluded = excluded;
        }

        @Override
        public Integer call() {
            Home home = loadHome();
            Exclusion exclusion = home.archives()
                    .exclusions()
                    .record(new InputResolver(home.archives()).startOfRun(run), excluded, System.currentTimeMillis());
            tellPipeline(home, Backlog::sendExclusions);
            print(
                    Map.of("run", exclusion.id(), "excluded", excluded),
                    () -> "run " + exclusion.id()
                            + (excluded ? " no longer counts in its series\n" : " counts in its series\n"));
            return ExitStatus.DONE;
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

    @Command(
            name = "delete",
            description =
                    "Removes a run for good: its archive, its points in InfluxDB, and its part in series and verdicts.")
    static final class Delete extends Subcommand {
        @CommandLine.Parameters(paramLabel = "RUN", description = "A run's id, or last.")
        private String run = "";

        @Override
        public Integer call() {
            Home home = loadHome();
            Event start = new InputResolver(home.archives()).startOfRun(run);
            home.archives().deletions().delete(start);
            tellPipeline(home, Backlog::sendDeletions);
            print(Map.of("run", start.run(), "deleted", true), () -> "run " + start.run() + " is deleted\n");
            return ExitStatus.DONE;
        }
    }
}
