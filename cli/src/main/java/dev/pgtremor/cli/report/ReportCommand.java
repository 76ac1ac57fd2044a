package dev.pgtremor.cli.report;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.command.TableFlags;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.core.Failure;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "report",
        description = "Writes a run, a series or a comparison as one HTML file that needs nothing else.",
        footer = {
            "",
            "Examples:",
            "  pgtremor report last -o run.html",
            "  pgtremor report locks -o locks.html",
            "  pgtremor report --baseline old-logs/ --candidate new-logs/ -o change.html"
        })
public final class ReportCommand extends Subcommand {
    @Mixin
    private TableFlags tables;

    @CommandLine.Parameters(
            paramLabel = "INPUT",
            arity = "0..*",
            description = "As for analyze; or, with --baseline and --candidate, a table.")
    private List<String> inputs = List.of();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            required = true,
            description = "The HTML file to write.")
    private Path output = Path.of("");

    @Option(names = "--baseline", paramLabel = "X", description = "As for compare.")
    private @Nullable String baseline;

    @Option(names = "--candidate", paramLabel = "Y", description = "As for compare.")
    private @Nullable String candidate;

    @Override
    public Integer call() {
        ReportName.requireHtml(output);
        Home home = loadHome();
        Report report;
        if (baseline == null && candidate == null && !inputs.isEmpty()) {
            report = Report.ofRuns(home, inputs, tables.options(List.of(), null));
        } else if (baseline != null && candidate != null && inputs.size() <= 1) {
            report = Report.ofComparison(
                    home,
                    inputs.isEmpty() ? null : inputs.get(0),
                    baseline,
                    candidate,
                    tables.options(inputs.isEmpty() ? List.of() : List.of(baseline, candidate), null));
        } else {
            throw Failure.badInput("give either INPUT..., or --baseline and --candidate with at most one table");
        }
        long bytes = ReportFile.write(output, report);
        print(Map.of("file", output.toAbsolutePath().toString(), "bytes", bytes), () -> output + "\n");
        report.requireAll();
        return ExitStatus.DONE;
    }
}
