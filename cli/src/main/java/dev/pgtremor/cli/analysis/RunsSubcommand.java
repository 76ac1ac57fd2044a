package dev.pgtremor.cli.analysis;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.publishing.Backlog;
import dev.pgtremor.transport.KafkaSettings;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What the subcommands of runs share. */
abstract class RunsSubcommand extends Subcommand {
    static final String RUN = "A run's id, any unique end of it, or last.";

    @Spec
    private CommandSpec spec;

    abstract void execute(Home home);

    @Override
    public final Integer call() {
        // To pass over a filter in silence could delete more than was meant.
        if (!((RunsCommand) spec.parent().userObject()).filter().isEmpty()) {
            throw Failure.badInput("a filter cannot stand before a subcommand of runs");
        }
        execute(loadHome());
        return ExitStatus.DONE;
    }

    static void tellPipeline(Home home, Consumer<Backlog> news) {
        try {
            KafkaSettings kafka = home.pipeline().orElseThrow(() -> Failure.unreachable("no stack is up"));
            news.accept(Backlog.open(home.archives(), kafka));
        } catch (Failure | KafkaException e) {
            home.notes().accept(e.getMessage() + "; the next 'pgtremor up' or 'pgtremor publish' tells the pipeline");
        }
    }
}
