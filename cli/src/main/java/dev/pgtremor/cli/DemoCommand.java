package dev.pgtremor.cli;

import dev.pgtremor.infra.StackAddress;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.postgres.ThrowawayServer;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description =
                "Runs pgbench on a throwaway PostgreSQL, first with a table lock in mid-run and then as a small experiment, and shows what the pipeline makes of both.")
final class DemoCommand extends Subcommand {
    @Option(names = "--keep", description = "Leave the local stack up afterwards.")
    private boolean keep;

    @Override
    public Integer call() throws IOException {
        Home home = loadHome().created();
        Installation postgres = Installation.find(home.settings().postgresBin(), home.tools());
        if (!keep && home.stack().address().isEmpty()) {
            Runtime.getRuntime().addShutdownHook(new Thread(home.stack()::stop));
        }
        console().note("starting Kafka, Flink and InfluxDB");
        StackAddress stack = home.upDetached();
        console().note("watch it live at " + stack.page());
        console().note("starting a throwaway PostgreSQL");
        try (ThrowawayServer server = ThrowawayServer.start(postgres, List.of())) {
            server.initialise(1);
            Demo.Outcome outcome = new Demo(
                            home,
                            console(),
                            stack,
                            server,
                            json() ? console()::note : console().out()::println)
                    .run();
            print(outcome, () -> "");
        }
        console()
                .note(
                        keep
                                ? "the stack stays up; 'pgtremor down' stops it"
                                : "the page goes with the stack, which --keep leaves up. Now try your own: pgtremor run -- pgbench ...");
        return ExitStatus.DONE;
    }
}
