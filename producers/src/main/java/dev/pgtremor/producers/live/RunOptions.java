package dev.pgtremor.producers.live;

import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.producers.profiling.Perf;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to record a benchmark.
 *
 * @param database a connection string for the sampler, where it is not to go the benchmark's way
 * @param samplePeriod null for no samples
 * @param serverLog the server's log to follow, if any
 * @param queryText whether the text of statements may be recorded
 * @param perf what profiles the server, if anything does
 */
public record RunOptions(
        Labels labels,
        @Nullable String database,
        @Nullable Duration samplePeriod,
        double pauseFloorMs,
        @Nullable Path serverLog,
        boolean queryText,
        @Nullable Perf perf) {
    public RunOptions {
        labels = Secrets.hideIn(labels);
    }

    /** Without a profile. */
    public RunOptions(
            Labels labels,
            @Nullable String database,
            @Nullable Duration samplePeriod,
            double pauseFloorMs,
            @Nullable Path serverLog,
            boolean queryText) {
        this(labels, database, samplePeriod, pauseFloorMs, serverLog, queryText, null);
    }

    /** Without the server's log, and without query text. */
    public RunOptions(Labels labels, @Nullable String database, @Nullable Duration samplePeriod, double pauseFloorMs) {
        this(labels, database, samplePeriod, pauseFloorMs, null, false);
    }

    /** With null, there is no profile. */
    public RunOptions profiledBy(@Nullable Perf profiling) {
        return new RunOptions(labels, database, samplePeriod, pauseFloorMs, serverLog, queryText, profiling);
    }
}
