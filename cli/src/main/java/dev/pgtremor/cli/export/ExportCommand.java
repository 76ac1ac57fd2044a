package dev.pgtremor.cli.export;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.cli.command.FilterOptions;
import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.LabelOptions;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.command.TableFlags;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.rendering.RunsDocument;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.producers.inputs.PastRuns;
import dev.pgtremor.producers.inputs.RunFilter;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "export",
        description = "Prints runs as CSV, or their profiles as folded stacks.",
        footer = {
            "",
            "--experiment and --variant choose among archived runs, and label those of a log.",
            "",
            "Examples:",
            "  pgtremor export --since 7d --status complete > week.csv",
            "  pgtremor export locks > runs.csv",
            "  pgtremor export last --per interval > seconds.csv",
            "  pgtremor export locks/patched --folded | flamegraph.pl > patched.svg"
        })
public final class ExportCommand extends Subcommand {
    @Mixin
    private LabelOptions labels;

    @Mixin
    private TableFlags tables;

    @Mixin
    private FilterOptions filters;

    @Spec
    private CommandSpec spec;

    @CommandLine.Parameters(
            paramLabel = "INPUT",
            arity = "0..*",
            description = "As for analyze. Default: all archived runs.")
    private List<String> inputs = List.of();

    @Option(names = "--per", paramLabel = "run|interval|sample", description = "What a row is. Default: run.")
    private @Nullable String per;

    @Option(names = "--folded", description = "Print the stacks of the runs' profiles with their counts, added up.")
    private boolean folded;

    @Override
    public Integer call() {
        if (folded && per != null) {
            throw Failure.badInput("--folded prints stacks and --per rows of CSV, so give only one of them");
        }
        String row = per == null ? "run" : per;
        Export export = eventsFor(row);
        CommandLine.ParseResult given = spec.commandLine().getParseResult();
        RunFilter filter = filters.filter(
                given.matchedOptionValue("--experiment", null), given.matchedOptionValue("--variant", null));
        Home home = loadHome();
        PastRuns past = read(home, filter, export);
        if (export == null ? past.reports().isEmpty() : export.isEmpty()) {
            past.requireAll();
            throw Failure.badInput(Figures.printable(
                            inputs.isEmpty() ? home.archives().folder().toString() : String.join(", ", inputs))
                    + " holds no " + (folded ? "profile" : row) + (filter.isEmpty() ? "" : " that passes the filters")
                    + (folded ? "; record one with 'pgtremor run --profile'" : ""));
        }
        if (export == null) {
            printRows(runs(home, past));
        } else if (folded) {
            printStacks(export);
        } else {
            printRows(row.equals("interval") ? export.intervals() : export.samples());
        }
        past.requireAll();
        return ExitStatus.DONE;
    }

    /** Null where the runs' results are enough, which the cache has. */
    private @Nullable Export eventsFor(String row) {
        return switch (row) {
            case "run" -> folded ? Export.ofProfiles() : null;
            case "interval" -> Export.ofIntervals();
            case "sample" -> Export.ofSamples();
            default ->
                throw Failure.badInput("--per is run, interval or sample, and not '" + Figures.printable(row) + "'");
        };
    }

    private PastRuns read(Home home, RunFilter filter, @Nullable Export export) {
        PastRuns past = home.pastRuns(labels.labels(), null, tables.options(List.of(), null), 0)
                .only(filter);
        if (export != null) {
            past.showing(export);
        }
        console().warn((inputs.isEmpty() ? past.addArchive() : past.addAll(inputs)).warnings());
        if (export != null) {
            export.keepOnly(
                    past.reports().stream().map(report -> report.result().id()).collect(Collectors.toSet()));
        }
        return past;
    }

    private static Rows runs(Home home, PastRuns past) {
        List<?> runs = RunsDocument.of(past.reports(), home.annotations(), List.of(), List.of())
                .runs();
        List<Map<String, JsonNode>> rows = runs.parallelStream().map(Rows::of).toList();
        return new Rows(List.of(), rows::parallelStream);
    }

    private void printRows(Rows rows) {
        if (json()) {
            console().printJson(Map.of("rows", rows.rows().get().toList()));
        } else {
            rows.printCsv(console().out());
        }
    }

    private void printStacks(Export export) {
        List<String> methods = export.profiles().stream()
                .map(profile -> profile.method().describe())
                .distinct()
                .toList();
        if (methods.size() > 1) {
            console().note("warning: profiles are added up that were not taken alike: " + String.join("; ", methods));
        }
        Map<String, Long> stacks = export.stacks();
        print(
                Map.of("stacks", stacks),
                () -> stacks.entrySet().stream()
                        .map(stack -> Figures.printable(stack.getKey()) + " " + stack.getValue() + "\n")
                        .collect(Collectors.joining()));
    }
}
