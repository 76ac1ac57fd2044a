package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.ServerInfo;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A run so far, or in the end.
 *
 * @param elapsedS the end of its latest interval
 * @param durationS the time that was asked for
 * @param tps the tool's own figure without connection time, else the time-weighted mean of the intervals
 * @param stalledS time in which no transaction completed
 * @param waits the mean number of backends in each wait event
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
        double stalledS,
        long unreadableLines,
        @Nullable Long samplePeriodMs,
        @Nullable ServerInfo server,
        @Nullable HostInfo host,
        Map<String, Double> waits)
        implements Snapshot {
    public RunResult {
        requireNonNull(id, "id is missing");
        requireNonNull(status, "status is missing");
        requireNonNull(experiment, "experiment is missing");
        requireNonNull(variant, "variant is missing");
        requireNonNull(parameters, "parameters is missing");
        waits = Collections.unmodifiableSortedMap(new TreeMap<>(waits));
    }
}
