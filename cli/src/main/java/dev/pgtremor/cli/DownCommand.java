package dev.pgtremor.cli;

import java.util.Map;
import picocli.CommandLine.Command;

@Command(name = "down", description = "Stops the local stack. Its data stays.")
final class DownCommand extends Subcommand {
    @Override
    public Integer call() {
        boolean stopped = loadHome().stack().stop();
        print(Map.of("stopped", stopped), () -> stopped ? "stopped\n" : "no stack was up\n");
        return ExitStatus.DONE;
    }
}
