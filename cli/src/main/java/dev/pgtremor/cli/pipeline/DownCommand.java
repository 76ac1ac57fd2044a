package dev.pgtremor.cli.pipeline;

import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(name = "down", description = "Stops the local stack. Its data stays.")
public final class DownCommand extends Subcommand {
    @Override
    public Integer call() {
        boolean stopped = loadHome().stack().stop();
        print(Map.of("stopped", stopped), () -> stopped ? "stopped\n" : "no stack was up\n");
        return ExitStatus.DONE;
    }
}
