package dev.pgtremor.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "status",
        description =
                "Says whether the pipeline is ready, where it is, and how far it lags. Exits with 4 when it is not ready.")
final class StatusCommand implements Callable<Integer> {
    @Mixin
    private Print print;

    @Override
    public Integer call() {
        Status status = Status.of(Home.load());
        print.result(status, status::text);
        return status.ready() ? ExitStatus.DONE : ExitStatus.UNREACHABLE;
    }
}
