package dev.pgtremor.cli.recording;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.experiments.CiCheck;
import dev.pgtremor.producers.inputs.Sides;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that make a run fail a CI job. */
final class CiOptions {
    @Option(
            names = "--fail-on",
            paramLabel = "KIND",
            split = ",",
            description =
                    "Exit with 3 on a finding of these kinds, such as spike,stall or regression, or on an inconclusive verdict.")
    private List<String> failOn = new ArrayList<>();

    @Option(
            names = "--against",
            paramLabel = "INPUT",
            description = "Compare the run with these, and exit with 3 on a regression.")
    private @Nullable String against;

    /** Checks the options and reads the baseline. Call it before the benchmark starts, so that "last" is the run before. */
    CiCheck read(Home home) {
        if ("-".equals(against)) {
            throw Failure.badInput("--against cannot read standard input, which is the benchmark's");
        }
        return CiCheck.of(
                failOn, against == null ? null : Sides.arm(home.pastRuns().add(against), against, home.notes()));
    }
}
