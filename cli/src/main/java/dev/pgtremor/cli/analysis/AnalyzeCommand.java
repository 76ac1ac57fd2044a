package dev.pgtremor.cli.analysis;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.LabelOptions;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.command.TableFlags;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.rendering.RunText;
import dev.pgtremor.cli.rendering.RunsDocument;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.experiments.Series;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.Section;
import dev.pgtremor.producers.archive.Annotations;
import dev.pgtremor.producers.inputs.PastRuns;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "analyze", description = "Finds what disturbed past runs, and how much they vary from run to run.")
public final class AnalyzeCommand extends Subcommand {
    record Document(@JsonUnwrapped RunsDocument runs, List<Section> sections) {}

    @Mixin
    private LabelOptions labels;

    @Mixin
    private TableFlags tables;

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
                    "A log, an archive, a table, a mail or a file of numbers; a folder of them; -; a run's id or its end, last, EXPERIMENT or EXPERIMENT/VARIANT.")
    private List<String> inputs = List.of();

    @Override
    public Integer call() {
        Home home = loadHome();
        PastRuns past = home.pastRuns(labels.labels(), pauseFloor, tables.options(List.of(), null), 0);
        past.listing().addAll(inputs);
        List<Series> series = past.series();
        List<Warning> warnings = Stream.concat(
                        past.warnings().stream(), series.stream().flatMap(one -> one.warning().stream()))
                .toList();
        console().warn(warnings);
        if (!past.reports().isEmpty()) {
            Annotations annotations = home.annotations();
            print(
                    new Document(RunsDocument.of(past.reports(), annotations, series, warnings), past.sections()),
                    () -> listing(past.sections()) + RunText.analysis(past, series, annotations));
        }
        past.requireAll();
        if (past.reports().isEmpty()) {
            throw Failure.badInput(
                    String.join(", ", inputs) + " holds lock counts but no run; 'pgtremor compare' reads those"
                            + Section.listed(past.sections()));
        }
        return ExitStatus.DONE;
    }

    /** A lone table without a caption needs no list. */
    private static String listing(List<Section> sections) {
        return sections.stream()
                .collect(Collectors.groupingBy(Section::source, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .filter(ofFile -> ofFile.size() > 1 || !ofFile.get(0).caption().isEmpty())
                .map(ofFile -> Figures.printable(ofFile.get(0).source()) + " holds" + Section.listed(ofFile) + "\n\n")
                .collect(Collectors.joining());
    }
}
