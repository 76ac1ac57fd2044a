package dev.pgtremor.cli.export;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.LabelOptions;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.command.TableFlags;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.rendering.RunsDocument;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.producers.inputs.PastRuns;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "export",
        description = "Prints runs as CSV, or their profiles as folded stacks.",
        footer = {
            "",
            "Examples:",
            "  pgtremor export locks > runs.csv",
            "  pgtremor export last --per interval > seconds.csv",
            "  pgtremor export locks/patched --folded | flamegraph.pl > patched.svg"
        })
public final class ExportCommand extends Subcommand {
    @Mixin
    private LabelOptions labels;

    @Mixin
    private TableFlags tables;

    @CommandLine.Parameters(paramLabel = "INPUT", arity = "1..*", description = "As for analyze.")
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
        Export export =
                switch (row) {
                    case "run" -> folded ? Export.ofProfiles() : Export.ofNothing();
                    case "interval" -> Export.ofIntervals();
                    case "sample" -> Export.ofSamples();
                    default ->
                        throw Failure.badInput(
                                "--per is run, interval or sample, and not '" + Figures.printable(row) + "'");
                };
        Home home = loadHome();
        PastRuns past = home.pastRuns(labels.labels(), null, tables.options(List.of(), null), 0)
                .showing(export)
                .addAll(inputs);
        console().warn(past.warnings());
        boolean fromEvents = folded || !row.equals("run");
        if (fromEvents ? export.isEmpty() : past.reports().isEmpty()) {
            past.requireAll();
            throw Failure.badInput(Figures.printable(String.join(", ", inputs)) + " holds no "
                    + (folded ? "profile; record one with 'pgtremor run --profile'" : row));
        }
        if (folded) {
            printStacks(export);
        } else {
            printRows(
                    row.equals("run")
                            ? runs(home, past)
                            : row.equals("interval") ? export.intervals() : export.samples());
        }
        past.requireAll();
        return ExitStatus.DONE;
    }

    private static Rows runs(Home home, PastRuns past) {
        List<?> runs = RunsDocument.of(
                        past.reports(), home.archives().exclusions().excludedRuns(), List.of(), List.of())
                .runs();
        return new Rows(List.of(), () -> runs.stream().map(Rows::of));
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
