package dev.pgtremor.cli.rendering;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.producers.archive.Annotations;
import dev.pgtremor.producers.inputs.RunDetails;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The JSON of runs show: the run as runs has it, and more. Scripts rely on these names.
 *
 * @param waits the mean number of the benchmark's backends in each wait event
 */
public record RunDocument(
        @JsonUnwrapped RunsDocument.RunEntry run,
        @Nullable Long startMs,
        String archive,
        List<String> command,
        Map<String, Double> waits,
        List<Progress> progress,
        List<Warning> warnings) {
    record Progress(
            double fromS, double toS, double tps, @Nullable Double latencyMs) {}

    public static RunDocument of(RunDetails details, Annotations annotations) {
        RunResult run = details.report().result();
        return new RunDocument(
                RunsDocument.RunEntry.of(details.report(), annotations),
                run.startMs() > 0 ? run.startMs() : null,
                details.archive().toString(),
                details.command(),
                run.course().waits(),
                details.progress().stream()
                        .map(one -> new Progress(one.fromS(), one.toS(), one.tps(), one.latencyMs()))
                        .toList(),
                details.warnings());
    }
}
