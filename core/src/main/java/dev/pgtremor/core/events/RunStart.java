package dev.pgtremor.core.events;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first event of every run.
 *
 * @param tool null when only the output will tell
 * @param parameters what the command line shows; the summary adds the rest
 * @param command with passwords hidden; empty for a pipe or a log
 * @param pauseFloorMs travels with the run, so that every host of the detectors comes to the same findings
 * @param samplePeriodMs null when nothing is sampled
 */
public record RunStart(
        @Nullable String tool,
        Labels labels,
        Parameters parameters,
        List<String> command,
        double pauseFloorMs,
        @Nullable Long samplePeriodMs,
        Origin origin)
        implements Payload {
    /**
     * How a run came by its times.
     *
     * @param timed whether they say when the benchmark really ran
     * @param speed set for a replay that was given new times, as so many times faster than the benchmark
     */
    public record Origin(boolean timed, @Nullable Double speed) {
        public static final Origin LIVE = new Origin(true, null);
        public static final Origin IMPORTED = new Origin(false, null);
    }

    /** Healthy write runs pause for some 50 ms every few seconds. */
    public static final double DEFAULT_PAUSE_FLOOR_MS = 75;

    public RunStart {
        requireNonNull(labels, "labels is missing");
        requireNonNull(parameters, "parameters is missing");
        requireNonNull(origin, "origin is missing");
        command = List.copyOf(command);
    }
}
