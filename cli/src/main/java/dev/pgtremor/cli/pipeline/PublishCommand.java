package dev.pgtremor.cli.pipeline;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.console.Logs;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.producers.publishing.Backlog;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(
        name = "publish",
        description =
                "Sends the pipeline the runs, exclusions, notes and deletions that it has missed. The local stack does so by itself.")
public final class PublishCommand extends Subcommand {
    @Override
    public Integer call() {
        Logs.warnings("dev.pgtremor");
        Home home = loadHome().created();
        Backlog backlog = Backlog.open(home.archives(), home.requirePipeline("publish"));
        List<Path> waiting = backlog.waiting();
        backlog.sendAll();
        List<Path> left = backlog.waiting().stream().filter(waiting::contains).toList();
        int sent = waiting.size() - left.size();
        print(
                Map.of("published", sent, "unpublished", left.size()),
                () -> "published " + Figures.count(sent, "run") + "\n");
        if (!left.isEmpty()) {
            String message = Figures.count(left.size(), "archive") + " could not be published";
            throw left.stream().allMatch(backlog::damaged) ? Failure.badInput(message) : Failure.unreachable(message);
        }
        return ExitStatus.DONE;
    }
}
