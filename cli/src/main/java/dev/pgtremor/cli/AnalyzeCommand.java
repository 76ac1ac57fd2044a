package dev.pgtremor.cli;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.producers.inputs.PastRuns;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "analyze", description = "Finds what disturbed past runs.")
final class AnalyzeCommand implements Callable<Integer> {
    @Mixin
    private LabelOptions labels;

    @Mixin
    private Print print;

    @Option(
            names = "--pause-floor-ms",
            paramLabel = "MS",
            description =
                    "Shorter pauses in a log are no finding. Default: 75. An archive keeps the floor that it was recorded with.")
    private @Nullable String pauseFloor;

    @CommandLine.Parameters(
            paramLabel = "INPUT",
            arity = "1..*",
            description =
                    "A log or an archive, a folder of them, -, a run's id, last, EXPERIMENT or EXPERIMENT/VARIANT.")
    private List<String> inputs = List.of();

    @Override
    public Integer call() {
        PastRuns past = Home.load().pastRuns(labels.labels(), pauseFloor);
        inputs.forEach(past::add);
        Print.warnings(past.warnings());
        if (!past.reports().isEmpty()) {
            print.result(
                    RunsDocument.of(past.reports(), past.warnings()),
                    () -> past.reports().stream()
                            .map(report -> RunText.details(past.sourceOf(report), report))
                            .collect(joining("\n")));
        }
        past.requireAll();
        return ExitStatus.DONE;
    }
}
