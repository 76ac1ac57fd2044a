package dev.pgtremor.cli.demo;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.rendering.ComparisonText;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.infra.StackAddress;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.producers.live.Terminal;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description =
                "Runs pgbench on a throwaway PostgreSQL, with a table lock in mid-run, as a small experiment and as a short versus, and shows what the pipeline makes of each.")
public final class DemoCommand extends Subcommand implements Demo.Listener {
    @Option(names = "--keep", description = "Leave the local stack up afterwards.")
    private boolean keep;

    private String influxdb = "";

    @Override
    public Integer call() throws IOException {
        Home home = loadHome().created();
        Installation postgres = Installation.find(home.settings().postgresBin(), home.tools());
        if (!keep && home.stack().address().isEmpty()) {
            Runtime.getRuntime().addShutdownHook(new Thread(home.stack()::stop));
        }
        console().note("starting Kafka, Flink and InfluxDB");
        StackAddress stack = home.upDetached();
        influxdb = stack.influxdb();
        console().note("watch it live at " + stack.page());
        console().note("starting a throwaway PostgreSQL");
        try (ThrowawayServer server = ThrowawayServer.start(postgres, List.of())) {
            server.initialise(1);
            Demo.Outcome outcome = new Demo(home, stack, server, postgres, this)
                    .run(new Terminal(OutputStream.nullOutputStream(), console().err()));
            show("report: " + outcome.report() + "\npage:   " + stack.page());
            print(outcome, () -> "");
        }
        console()
                .note(
                        keep
                                ? "the stack stays up; 'pgtremor down' stops it"
                                : "the page goes with the stack, which --keep leaves up. Now try your own: pgtremor run -- pgbench ...");
        return ExitStatus.DONE;
    }

    @Override
    public void found(Finding finding) {
        show(">>> through Kafka and Flink: " + finding.describe());
    }

    @Override
    public void stored(String run, Map<String, Long> points, List<Map<String, Object>> findings) {
        show("\nInfluxDB at " + influxdb + " holds, for run " + run + ":");
        points.forEach((measurement, count) ->
                show(String.format(Locale.ROOT, "  %-9s %s", measurement, Figures.count(count, "point"))));
        findings.forEach(
                row -> show("    " + row.get("kind") + " at " + row.get("from_s") + " s: " + row.get("message")));
    }

    @Override
    public void judged(Comparison verdict) {
        show("\n>>> the verdict, through Kafka and Flink:\n" + ComparisonText.Format.TEXT.print(verdict));
    }

    /** With --json, standard output is kept for the document. */
    private void show(String text) {
        if (json()) {
            console().note(text);
        } else {
            console().out().println(text);
        }
    }
}
