package dev.pgtremor.cli;

import dev.pgtremor.infra.StackAddress;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "up",
        description = "Starts the local stack (Kafka, Flink and InfluxDB), and publishes the archives that it lacks.")
final class UpCommand implements Callable<Integer> {
    @Mixin
    private Print print;

    @Option(names = "--detach", description = "Return when it is ready, and leave it running.")
    private boolean detach;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Home home = Home.load().created();
        if (detach) {
            show(home.upDetached());
        } else {
            ForegroundStack.hold(home, this::show);
        }
        return ExitStatus.DONE;
    }

    private void show(StackAddress address) {
        print.result(
                address,
                () -> "ready: pid " + address.pid() + ", Kafka " + address.kafka() + ", InfluxDB " + address.influxdb()
                        + ", page " + address.page() + "\n");
    }
}
