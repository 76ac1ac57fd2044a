package dev.pgtremor.cli.analysis;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.rendering.RunTable;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.inputs.InputResolver;
import dev.pgtremor.producers.inputs.PastRuns;
import dev.pgtremor.producers.inputs.RunFilter;
import dev.pgtremor.producers.publishing.Backlog;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "delete",
        description =
                "Removes runs for good: their archives, their points in InfluxDB, and their part in series and verdicts.",
        footer = {
            "",
            "Examples:",
            "  pgtremor runs delete 78521c last",
            "  pgtremor runs delete --experiment scratch --yes"
        })
final class RunsDeleteCommand extends RunsSubcommand {
    /** @param run set where exactly one run was named */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Document(boolean deleted, @Nullable String run, List<String> runs) {}

    @CommandLine.Parameters(paramLabel = "RUN", arity = "0..*", description = RUN)
    private List<String> words = List.of();

    @Mixin
    private RunsFilterOptions filters;

    @Option(names = "--yes", description = "Delete all runs that pass the filters. Without it, they are only listed.")
    private boolean yes;

    @Override
    void execute(Home home) {
        RunFilter filter = filters.filter();
        if (words.isEmpty() == filter.isEmpty()) {
            throw Failure.badInput(
                    "give either RUN..., or filters (--experiment, --variant, --status, --since) and --yes");
        }
        List<Event> starts = words.isEmpty()
                ? passing(home, filter)
                : words.stream()
                        .map(new InputResolver(home.archives())::startOfRun)
                        .toList();
        List<String> deleted = new ArrayList<>();
        try {
            home.archives().deletions().deleteAll(starts, run -> {
                deleted.add(run);
                if (!json()) {
                    console().out().print("run " + run + " is deleted\n");
                }
            });
        } finally {
            if (!deleted.isEmpty()) {
                tellPipeline(home, Backlog::sendDeletions);
            }
        }
        print(new Document(!deleted.isEmpty(), words.size() == 1 ? deleted.get(0) : null, deleted), () -> "");
    }

    private List<Event> passing(Home home, RunFilter filter) {
        PastRuns past = home.pastRuns().only(filter).addArchive();
        console().warn(past.warnings());
        List<RunReport> reports = past.reports();
        if (reports.isEmpty()) {
            console().note("no run passes the filters, so none is deleted");
        } else if (!yes) {
            console().err().print(RunTable.text(reports, home.annotations()));
            throw Failure.badInput(
                    "nothing is deleted; add --yes to delete the " + Figures.count(reports.size(), "run") + " above");
        }
        return reports.stream()
                .map(report -> ArchiveReader.startOf(Path.of(past.sourceOf(report))))
                .toList();
    }
}
