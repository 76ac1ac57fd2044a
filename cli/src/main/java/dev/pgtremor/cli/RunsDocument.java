package dev.pgtremor.cli;

import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.runs.RunReport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON of analyze and runs. Scripts rely on these names. */
record RunsDocument(List<RunEntry> runs, List<Warning> warnings) {
    static RunsDocument of(List<RunReport> reports, List<Warning> warnings) {
        return new RunsDocument(reports.stream().map(RunEntry::of).toList(), warnings);
    }

    record RunEntry(
            String id,
            @Nullable String tool,
            @Nullable String toolVersion,
            RunStatus status,
            String experiment,
            String variant,
            @Nullable String revision,
            Parameters parameters,
            long intervals,
            @Nullable Long transactions,
            @Nullable Double tps,
            @Nullable Double latencyMs,
            @Nullable Double stddevMs,
            @Nullable Double latencyP99Ms,
            long unreadableLines,
            @Nullable ServerInfo server,
            @Nullable HostInfo host,
            List<FindingEntry> findings) {
        static RunEntry of(RunReport report) {
            RunResult run = report.result();
            return new RunEntry(
                    run.id(),
                    run.tool(),
                    run.toolVersion(),
                    run.status(),
                    run.experiment(),
                    run.variant(),
                    run.revision(),
                    run.parameters(),
                    run.intervals(),
                    run.transactions(),
                    run.tps(),
                    run.latencyMs(),
                    run.stddevMs(),
                    run.latencyP99Ms(),
                    run.unreadableLines(),
                    run.server(),
                    run.host(),
                    report.findings().stream().map(FindingEntry::of).toList());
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
            String message) {
        static FindingEntry of(Finding finding) {
            return new FindingEntry(
                    finding.id(),
                    finding.kind(),
                    finding.state(),
                    finding.fromS(),
                    finding.toS(),
                    finding.pauseMs(),
                    finding.cause(),
                    finding.message());
        }
    }
}
