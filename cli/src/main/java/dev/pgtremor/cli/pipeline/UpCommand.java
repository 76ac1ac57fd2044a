package dev.pgtremor.cli.pipeline;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.infra.StackAddress;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "up",
        description = "Starts the local stack (Kafka, Flink and InfluxDB), and publishes the archives that it lacks.")
public final class UpCommand extends Subcommand {
    @Option(names = "--detach", description = "Return when it is ready, and leave it running.")
    private boolean detach;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Home home = loadHome().created();
        if (detach) {
            show(home.upDetached());
        } else {
            ForegroundStack.hold(home, console(), this::show);
        }
        return ExitStatus.DONE;
    }

    private void show(StackAddress address) {
        print(
                address,
                () -> "ready: pid " + address.pid() + ", Kafka " + address.kafka() + ", InfluxDB " + address.influxdb()
                        + ", page " + address.page() + "\n");
    }
}
