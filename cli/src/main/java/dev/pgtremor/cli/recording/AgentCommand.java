package dev.pgtremor.cli.recording;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.Services;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.producers.joining.Agent;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.producers.profiling.Perf;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "agent",
        description = "Samples this host and its database for a run whose clients are elsewhere, until it is stopped.",
        footer = {
            "",
            "Example, with the same PGTREMOR_KAFKA on each machine:",
            "  database host:  pgtremor agent --run big",
            "  first client:   pgtremor run --name big -- pgbench -h db -T 60",
            "  second client:  pgtremor run --join big -- pgbench -h db -T 60"
        })
public final class AgentCommand extends Subcommand {
    @Option(
            names = "--run",
            paramLabel = "NAME",
            required = true,
            description = "What the run is called with --name. It may begin later, and others may follow it.")
    private String name = "";

    @Option(
            names = "--db",
            paramLabel = "URI",
            description = "The database to sample. Default: the one that the PG* variables name.")
    private @Nullable String database;

    @Option(names = "--sample", paramLabel = "PERIOD", description = "How often to publish a sample. Default: 1s.")
    private @Nullable String sample;

    @Mixin
    private ServerLogOptions serverLog;

    @Mixin
    private ProfileOptions profile;

    @Override
    public Integer call() throws InterruptedException {
        Home home = loadHome();
        Duration period = home.settings().samplePeriod(sample);
        if (period == null) {
            throw Failure.badInput("sampling is off, so an agent has nothing to do; give --sample a period");
        }
        Database sampled = Database.of(database == null ? Map.of() : Map.of("dbname", database), environment());
        Perf perf = profile.perf(console()::note);
        Agent agent = new Agent(home.inbox("--run", name), Clock.systemUTC(), console()::note).profiledBy(perf);
        try (Services services = new Services(console())) {
            services.start(agent.run(sampled, period, serverLog.file(), serverLog.queryText()));
            print(
                    Map.of("run", name, "database", sampled.toString()),
                    () -> "sampling " + sampled + " for runs named " + Figures.printable(name) + "\n");
            services.await();
        }
        return ExitStatus.DONE;
    }
}
