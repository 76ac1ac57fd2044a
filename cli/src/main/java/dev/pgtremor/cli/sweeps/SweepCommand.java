package dev.pgtremor.cli.sweeps;

import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.planfile.PlanReader;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "sweep",
        description =
                "Runs a planned study: interleaved or paired, until its verdict is settled. Exits with 3 on a regression. If it is interrupted, the same command resumes it.",
        footer = {
            "",
            "The smallest plan, for the server that the PG* variables name:",
            "  experiment: protocol",
            "  pgbench: [-S]",
            "  duration: 30s",
            "  repeats: auto",
            "  grid: {clients: [2, 8]}",
            "  variants:",
            "    prepared: {pgbench: [-M, prepared]}",
            "    simple: {pgbench: [-M, simple]}"
        })
public final class SweepCommand extends StudyCommand {
    @CommandLine.Parameters(paramLabel = "PLAN", description = "A YAML file.")
    private Path file = Path.of("");

    @Option(names = "--experiment", paramLabel = "NAME", description = "In place of the plan's.")
    private @Nullable String experiment;

    @Option(
            names = "--revision",
            paramLabel = "NAME",
            description =
                    "The build of each variant that names none itself, such as a commit. Its runs join the variant's history.")
    private @Nullable String revision;

    @Option(names = "--budget", paramLabel = "TIME", description = "In place of the plan's, such as 2h.")
    private @Nullable String budget;

    @Option(names = "--seed", paramLabel = "N", description = "Of the order of the runs, in place of the plan's.")
    private @Nullable String seed;

    @Override
    Optional<String> remedyForPooling() {
        return Optional.of("give --revision NAME or another --experiment");
    }

    @Override
    Plan plan() {
        return PlanReader.read(file, new PlanReader.Overrides(experiment, revision, seed, budget), environment());
    }
}
