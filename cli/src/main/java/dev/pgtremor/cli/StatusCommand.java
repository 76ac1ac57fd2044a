package dev.pgtremor.cli;

import picocli.CommandLine.Command;

@Command(
        name = "status",
        description =
                "Tells the health and the lag of each part of the pipeline, what was rejected, and what to do. Exits with 4 when it is not ready.")
final class StatusCommand extends Subcommand {
    @Override
    public Integer call() {
        Status status = new Checkup(loadHome()).status();
        print(status, status::text);
        return status.ready() ? ExitStatus.DONE : ExitStatus.UNREACHABLE;
    }
}
