package dev.pgtremor.cli;

import dev.pgtremor.infra.StackAddress;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.postgres.ThrowawayServer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description =
                "Runs pgbench on a throwaway PostgreSQL, first with a table lock in mid-run and then as a small experiment, and shows what the pipeline makes of both.")
final class DemoCommand implements Callable<Integer> {
    @Mixin
    private Print print;

    @Option(names = "--keep", description = "Leave the local stack up afterwards.")
    private boolean keep;

    @Override
    public Integer call() throws IOException {
        Home home = Home.load().created();
        Installation postgres = Installation.find(home.settings().postgresBin(), home.tools());
        if (!keep && home.stack().address().isEmpty()) {
            Runtime.getRuntime().addShutdownHook(new Thread(home.stack()::stop));
        }
        Print.note("starting Kafka, Flink and InfluxDB");
        StackAddress stack = home.upDetached();
        Print.note("watch it live at " + stack.page());
        Print.note("starting a throwaway PostgreSQL");
        try (ThrowawayServer server = ThrowawayServer.start(postgres, List.of())) {
            server.initialise(1);
            Demo.Outcome outcome =
                    new Demo(home, stack, server, print.json() ? Print::note : System.out::println).run();
            print.result(outcome, () -> "");
        }
        Print.note(
                keep
                        ? "the stack stays up; 'pgtremor down' stops it"
                        : "the page goes with the stack, which --keep leaves up. Now try your own: pgtremor run -- pgbench ...");
        return ExitStatus.DONE;
    }
}
