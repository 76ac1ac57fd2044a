package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Criteria;
import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Partner;
import dev.pgtremor.core.events.ServerInfo;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A run so far, or in the end.
 *
 * @param startMs epoch time; 0 where the input does not tell
 * @param elapsedS the end of its latest interval
 * @param durationS the time that was asked for
 * @param tps the tool's own figure without connection time, else the time-weighted mean of the intervals
 * @param criteria set for the runs of a sweep
 * @param build tells the server's executables apart, where that is known
 * @param block set for a side of a paired study
 * @param partner the result of that block's other side, if it finished
 * @param breakdown null while it runs, and where nothing of the kind was recorded
 */
public record RunResult(
        String id,
        long version,
        RunStatus status,
        @Nullable String tool,
        @Nullable String toolVersion,
        String experiment,
        String variant,
        @Nullable String revision,
        boolean asBaseline,
        Parameters parameters,
        long startMs,
        double elapsedS,
        @Nullable Double durationS,
        long intervals,
        @Nullable Long transactions,
        @Nullable Double tps,
        @Nullable Double tpsWithConnecting,
        @Nullable Double latencyMs,
        @Nullable Double stddevMs,
        @Nullable Double latencyP99Ms,
        long unreadableLines,
        @Nullable ServerInfo server,
        @Nullable HostInfo host,
        Course course,
        @Nullable Criteria criteria,
        @Nullable String build,
        @Nullable Block block,
        @Nullable Partner partner,
        @Nullable Breakdown breakdown)
        implements Snapshot {
    public RunResult {
        requireNonNull(id, "id is missing");
        requireNonNull(status, "status is missing");
        requireNonNull(experiment, "experiment is missing");
        requireNonNull(variant, "variant is missing");
        requireNonNull(parameters, "parameters is missing");
        requireNonNull(course, "course is missing");
    }

    /** A run that is no part of a sweep, and has no breakdown. */
    public RunResult(
            String id,
            long version,
            RunStatus status,
            @Nullable String tool,
            @Nullable String toolVersion,
            String experiment,
            String variant,
            @Nullable String revision,
            boolean asBaseline,
            Parameters parameters,
            long startMs,
            double elapsedS,
            @Nullable Double durationS,
            long intervals,
            @Nullable Long transactions,
            @Nullable Double tps,
            @Nullable Double tpsWithConnecting,
            @Nullable Double latencyMs,
            @Nullable Double stddevMs,
            @Nullable Double latencyP99Ms,
            long unreadableLines,
            @Nullable ServerInfo server,
            @Nullable HostInfo host,
            Course course) {
        this(
                id,
                version,
                status,
                tool,
                toolVersion,
                experiment,
                variant,
                revision,
                asBaseline,
                parameters,
                startMs,
                elapsedS,
                durationS,
                intervals,
                transactions,
                tps,
                tpsWithConnecting,
                latencyMs,
                stddevMs,
                latencyP99Ms,
                unreadableLines,
                server,
                host,
                course,
                null,
                null,
                null,
                null,
                null);
    }

    /** A run that is known only as figures in a table. No throughput at all is a failure. */
    public static RunResult ofFigures(
            String id,
            String variant,
            Parameters parameters,
            @Nullable Double tps,
            @Nullable Double latencyMs,
            @Nullable Double latencyP99Ms) {
        RunStatus status = tps != null && tps == 0 ? RunStatus.ABORTED : RunStatus.COMPLETE;
        return new RunResult(
                id,
                0,
                status,
                null,
                null,
                Labels.DEFAULT,
                variant,
                null,
                false,
                parameters,
                0,
                0,
                null,
                0,
                null,
                tps,
                null,
                latencyMs,
                null,
                latencyP99Ms,
                0,
                null,
                null,
                Course.UNKNOWN);
    }

    /** The same run with another block and breakdown. */
    public RunResult with(@Nullable Block otherBlock, @Nullable Breakdown otherBreakdown) {
        return new RunResult(
                id,
                version,
                status,
                tool,
                toolVersion,
                experiment,
                variant,
                revision,
                asBaseline,
                parameters,
                startMs,
                elapsedS,
                durationS,
                intervals,
                transactions,
                tps,
                tpsWithConnecting,
                latencyMs,
                stddevMs,
                latencyP99Ms,
                unreadableLines,
                server,
                host,
                course,
                criteria,
                build,
                otherBlock,
                partner,
                otherBreakdown);
    }

    /** The CPU time of client and server for one transaction, where both ran on this machine. */
    public @Nullable Double cpuUs() {
        return breakdown == null ? null : breakdown.cpuUs();
    }

    /** What must be equal for two runs to be pooled: the parameters, and the tool. */
    public Parameters workload() {
        return tool == null ? parameters : parameters.over(new Parameters(new TreeMap<>(Map.of("tool", tool))));
    }

    /** How often the server's backends were looked at, which is what its waits rest on. */
    public double waitLooks() {
        return course.waitLooks() != null
                ? (double) course.waitLooks()
                : elapsedS * 1000 / requireNonNullElse(course.samplePeriodMs(), 1000L);
    }

    public long endMs() {
        return startMs + Math.round(elapsedS * 1000 / course.speed());
    }
}
