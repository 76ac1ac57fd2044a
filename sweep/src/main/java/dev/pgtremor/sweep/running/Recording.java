package dev.pgtremor.sweep.running;

import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.producers.live.Recorder;
import dev.pgtremor.producers.profiling.Perf;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a sweep's runs are recorded, and read back.
 *
 * @param samplePeriod null for no samples
 * @param archived the result of the run with this id, unless it is gone or excluded
 * @param queryText whether the text of statements may be recorded
 * @param perf what profiles the servers, if anything does
 */
public record Recording(
        Recorder recorder,
        @Nullable Duration samplePeriod,
        double pauseFloorMs,
        Function<String, Optional<RunResult>> archived,
        boolean queryText,
        @Nullable Perf perf) {
    /** Without query text and profiles. */
    public Recording(
            Recorder recorder,
            @Nullable Duration samplePeriod,
            double pauseFloorMs,
            Function<String, Optional<RunResult>> archived) {
        this(recorder, samplePeriod, pauseFloorMs, archived, false, null);
    }
}
