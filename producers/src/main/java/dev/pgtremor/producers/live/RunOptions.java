package dev.pgtremor.producers.live;

import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.output.Secrets;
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
 */
public record RunOptions(
        Labels labels,
        @Nullable String database,
        @Nullable Duration samplePeriod,
        double pauseFloorMs,
        @Nullable Path serverLog,
        boolean queryText) {
    public RunOptions {
        labels = Secrets.hideIn(labels);
    }

    /** Without the server's log, and without query text. */
    public RunOptions(Labels labels, @Nullable String database, @Nullable Duration samplePeriod, double pauseFloorMs) {
        this(labels, database, samplePeriod, pauseFloorMs, null, false);
    }
}
