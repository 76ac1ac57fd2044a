package dev.pgtremor.cli.rendering;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.experiments.Series;
import dev.pgtremor.core.profiles.Riser;
import dev.pgtremor.core.results.Breakdown;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.SeriesSummary;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.producers.archive.Annotations;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JSON of analyze and runs. Scripts rely on these names. */
public record RunsDocument(List<RunEntry> runs, List<SeriesEntry> series, List<Warning> warnings) {
    public static RunsDocument of(
            List<RunReport> reports, Annotations annotations, List<Series> series, List<Warning> warnings) {
        return of(reports.stream().map(report -> RunEntry.of(report, annotations)), series, warnings);
    }

    /** Without notes. */
    public static RunsDocument of(
            List<RunReport> reports, Set<String> excluded, List<Series> series, List<Warning> warnings) {
        return of(
                reports.stream()
                        .map(report -> RunEntry.of(
                                report, excluded.contains(report.result().id()), null, null)),
                series,
                warnings);
    }

    private static RunsDocument of(Stream<RunEntry> runs, List<Series> series, List<Warning> warnings) {
        Function<Series, List<Finding>> findings = Series.findingsOfEach(series);
        return new RunsDocument(
                runs.toList(),
                series.stream()
                        .map(one -> new SeriesEntry(
                                one.key().id(),
                                one.key().experiment(),
                                one.summary(),
                                findings.apply(one).stream()
                                        .map(FindingEntry::of)
                                        .toList()))
                        .toList(),
                warnings);
    }

    record SeriesEntry(
            String id, String experiment, @JsonUnwrapped SeriesSummary summary, List<FindingEntry> findings) {}

    record RunEntry(
            String id,
            @Nullable String tool,
            @Nullable String toolVersion,
            RunStatus status,
            boolean excluded,
            String experiment,
            String variant,
            @Nullable String revision,
            Parameters parameters,
            long intervals,
            @Nullable Long transactions,
            @Nullable Double tps,
            @Nullable Double latencyMs,
            @Nullable Double stddevMs,
            @Nullable Double latencyP50Ms,
            @Nullable Double latencyP95Ms,
            @Nullable Double latencyP99Ms,
            @Nullable Double latencyP999Ms,
            @Nullable Double latencyMaxMs,
            long unreadableLines,
            @Nullable ServerInfo server,
            @Nullable HostInfo host,
            List<FindingEntry> findings,
            @Nullable String build,
            @Nullable Block block,
            @Nullable Double cpuUs,
            Map<String, Double> perTransaction,
            List<Breakdown.Statement> statements,
            List<FunctionEntry> functions,
            @Nullable String note,
            @Nullable String file) {
        static RunEntry of(RunReport report, Annotations annotations) {
            String id = report.result().id();
            return of(report, annotations.excluded(id), annotations.note(id), annotations.file(id));
        }

        static RunEntry of(RunReport report, boolean excluded, @Nullable String note, @Nullable String file) {
            RunResult run = report.result();
            Optional<Latencies> logged = Optional.ofNullable(run.course().latencies());
            Breakdown breakdown = requireNonNullElse(run.breakdown(), Breakdown.NONE);
            return new RunEntry(
                    run.id(),
                    run.tool(),
                    run.toolVersion(),
                    run.status(),
                    excluded,
                    run.experiment(),
                    run.variant(),
                    run.revision(),
                    run.parameters(),
                    run.intervals(),
                    run.transactions(),
                    run.tps(),
                    run.latencyMs(),
                    run.stddevMs(),
                    logged.map(Latencies::p50Ms).orElse(null),
                    logged.map(Latencies::p95Ms).orElse(null),
                    run.latencyP99Ms(),
                    logged.map(Latencies::p999Ms).orElse(null),
                    logged.map(Latencies::maxMs).orElse(null),
                    run.unreadableLines(),
                    run.server(),
                    run.host(),
                    report.findings().stream().map(FindingEntry::of).toList(),
                    run.build(),
                    run.block(),
                    run.cpuUs(),
                    breakdown.perTransaction(),
                    breakdown.statements(),
                    FunctionEntry.of(breakdown.functions()),
                    note,
                    file);
        }
    }

    /** A function's own time: per transaction, and as a share of the profile. */
    record FunctionEntry(String name, double ownUs, double sharePct) {
        private static final int MOST = 20;

        static List<FunctionEntry> of(Breakdown.@Nullable Functions profile) {
            return profile == null
                    ? List.of()
                    : profile.busiest(MOST).stream()
                            .map(one -> new FunctionEntry(
                                    one.getKey(),
                                    one.getValue() * profile.sampleUs(),
                                    100.0 * one.getValue() / profile.samples()))
                            .toList();
        }
    }

    record FindingEntry(
            String id,
            Finding.Kind kind,
            Finding.State state,
            @Nullable Double fromS,
            @Nullable Double toS,
            @Nullable Long pauseMs,
            @Nullable String cause,
            String message,
            @Nullable String partOf,
            @Nullable Long count,
            @Nullable Double periodS,
            @Nullable Double lostPct,
            @Nullable Culprit culprit,
            List<String> log,
            List<Riser> functions) {
        static FindingEntry of(Finding finding) {
            return new FindingEntry(
                    finding.id(),
                    finding.kind(),
                    finding.state(),
                    finding.fromS(),
                    finding.toS(),
                    finding.pauseMs(),
                    finding.cause(),
                    finding.message(),
                    finding.partOf(),
                    finding.count(),
                    finding.periodS(),
                    finding.lostPct(),
                    finding.culprit(),
                    requireNonNullElse(finding.log(), List.of()),
                    requireNonNullElse(finding.functions(), List.of()));
        }
    }
}
