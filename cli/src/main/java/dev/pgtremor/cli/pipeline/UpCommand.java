package dev.pgtremor.cli.pipeline;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.core.Failure;
import dev.pgtremor.infra.FlinkRest;
import dev.pgtremor.infra.StackAddress;
import dev.pgtremor.jobs.Jobs;
import dev.pgtremor.programs.Waiting;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "up",
        description = "Starts the local stack (Kafka, Flink and InfluxDB), and publishes the archives that it lacks.")
public final class UpCommand extends Subcommand {
    /** A job that has recovered from a failure takes a checkpoint within this time. */
    private static final Duration TIME_TO_RECOVER = Duration.ofSeconds(25);

    @Option(names = "--detach", description = "Return when it is ready, and leave it running.")
    private boolean detach;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Home home = loadHome().created();
        home.stack()
                .ready()
                .map(StackAddress::flink)
                .ifPresent(flink -> requireWorkingJobs(new FlinkRest(URI.create(flink))));
        Optional<String> setAsideBefore = home.stack().setAsideLog();
        Consumer<StackAddress> whenReady = address -> {
            home.stack()
                    .setAsideLog()
                    .filter(note -> !setAsideBefore.equals(Optional.of(note)))
                    .ifPresent(console()::note);
            show(address);
        };
        if (detach) {
            whenReady.accept(home.upDetached());
        } else {
            ForegroundStack.hold(home, console(), whenReady);
        }
        return ExitStatus.DONE;
    }

    /** For a stack that is up already. One that starts checks its jobs itself. */
    private static void requireWorkingJobs(FlinkRest flink) {
        for (Jobs job : Jobs.values()) {
            if (!Waiting.until(
                    TIME_TO_RECOVER,
                    () -> flink.failureSinceCheckpoint(job.jobName()).isEmpty())) {
                throw Failure.unreachable("the stack is up, but its job " + job.jobName() + " keeps failing ("
                        + flink.failureSinceCheckpoint(job.jobName()).orElse("until now")
                        + "); 'pgtremor down' and 'up' start it again, and replace a damaged log of Kafka");
            }
        }
    }

    private void show(StackAddress address) {
        print(
                address,
                () -> "ready: pid " + address.pid() + ", Kafka " + address.kafka() + ", InfluxDB " + address.influxdb()
                        + ", page " + address.page() + "\n");
    }
}
