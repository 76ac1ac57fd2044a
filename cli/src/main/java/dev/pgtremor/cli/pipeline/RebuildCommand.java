package dev.pgtremor.cli.pipeline;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.console.ProgressBar;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.producers.replay.Importer;
import dev.pgtremor.producers.replay.Rebuild;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;

@Command(name = "rebuild", description = "Fills InfluxDB again from the archives, and repeats no alert.")
public final class RebuildCommand extends Subcommand {
    @Override
    public Integer call() {
        Home home = loadHome().created();
        List<Warning> warnings = new ArrayList<>();
        Rebuild rebuild = new Rebuild(home.archives(), home.requirePipeline("rebuild"), warnings::add);
        console().warn(warnings);
        int runs = rebuild.runs().size();
        long events =
                rebuild.runs().stream().mapToLong(Importer.Imported::events).sum();
        try (ProgressBar bar = new ProgressBar(console())) {
            rebuild.fill(System.currentTimeMillis(), sent -> bar.showEvents(sent, events));
        }
        print(
                Map.of("runs", runs, "events", events, "warnings", warnings),
                () -> "rebuilt " + Figures.count(runs, "run") + " from " + Figures.count(events, "event") + "\n");
        return ExitStatus.DONE;
    }
}
