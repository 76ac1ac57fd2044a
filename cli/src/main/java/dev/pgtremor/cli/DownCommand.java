package dev.pgtremor.cli;

import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "down", description = "Stops the local stack. Its data stays.")
final class DownCommand implements Callable<Integer> {
    @Mixin
    private Print print;

    @Override
    public Integer call() {
        boolean stopped = Home.load().stack().stop();
        print.result(Map.of("stopped", stopped), () -> stopped ? "stopped\n" : "no stack was up\n");
        return ExitStatus.DONE;
    }
}
