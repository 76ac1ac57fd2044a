package dev.pgtremor.producers.live;

import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.output.Secrets;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How to record a benchmark.
 *
 * @param database a connection string for the sampler, where it is not to go the benchmark's way
 * @param samplePeriod null for no samples
 */
public record RunOptions(
        Labels labels, @Nullable String database, @Nullable Duration samplePeriod, double pauseFloorMs) {
    public RunOptions {
        labels = Secrets.hideIn(labels);
    }
}
