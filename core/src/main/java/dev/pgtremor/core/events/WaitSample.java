package dev.pgtremor.core.events;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the active client backends were doing. Each map goes by "Type:Event" or {@link #RUNNING}.
 *
 * @param backends how many, on average
 * @param looks how many looks that is the average of; null for one
 * @param peaks the most that one look saw
 * @param longestMs the age of the oldest statement that was seen there
 */
public record WaitSample(
        Map<String, Double> backends,
        @Nullable Integer looks,
        @Nullable Map<String, Integer> peaks,
        @Nullable Map<String, Integer> longestMs)
        implements Payload {
    /** Active, and waiting for nothing that PostgreSQL knows of. */
    public static final String RUNNING = "CPU";

    public WaitSample {
        backends = Named.sorted(backends);
        peaks = peaks == null ? null : Named.sorted(peaks);
        longestMs = longestMs == null ? null : Named.sorted(longestMs);
    }

    /** From a single look. */
    public WaitSample(Map<String, Double> backends) {
        this(backends, null, null, null);
    }

    public double peakOf(String event) {
        return peaks == null ? backends.getOrDefault(event, 0.0) : peaks.getOrDefault(event, 0);
    }

    public double longestMsOf(String event) {
        return longestMs == null ? 0 : longestMs.getOrDefault(event, 0);
    }
}
