package dev.pgtremor.cli.analysis;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.rendering.RunDetailsText;
import dev.pgtremor.cli.rendering.RunDocument;
import dev.pgtremor.producers.archive.Annotations;
import dev.pgtremor.producers.inputs.InputResolver;
import dev.pgtremor.producers.inputs.RunDetails;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command(
        name = "show",
        description = "Shows one run: its command, its server's settings, its seconds, its waits and its findings.")
final class RunsShowCommand extends RunsSubcommand {
    @CommandLine.Parameters(paramLabel = "RUN", description = RUN)
    private String run = "";

    @Override
    void execute(Home home) {
        RunDetails details = RunDetails.read(home.pastRuns(), new InputResolver(home.archives()).archiveOfRun(run));
        console().warn(details.warnings());
        Annotations annotations = home.annotations();
        print(RunDocument.of(details, annotations), () -> RunDetailsText.of(details, annotations));
    }
}
