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
 * @param own the benchmark's part of all that; null if no other session was active, or if they were not told apart
 */
public record WaitSample(
        Map<String, Double> backends,
        @Nullable Integer looks,
        @Nullable Map<String, Integer> peaks,
        @Nullable Map<String, Integer> longestMs,
        @Nullable Own own)
        implements Payload {
    /** Active, and waiting for nothing that PostgreSQL knows of. */
    public static final String RUNNING = "CPU";

    /** The same figures for the benchmark's backends alone. */
    public record Own(Map<String, Double> backends, Map<String, Integer> peaks, Map<String, Integer> longestMs) {
        public Own {
            backends = SortedFigures.copyOf(backends);
            peaks = SortedFigures.copyOf(peaks);
            longestMs = SortedFigures.copyOf(longestMs);
        }
    }

    public WaitSample {
        backends = SortedFigures.copyOf(backends);
        peaks = peaks == null ? null : SortedFigures.copyOf(peaks);
        longestMs = longestMs == null ? null : SortedFigures.copyOf(longestMs);
    }

    public WaitSample(
            Map<String, Double> backends,
            @Nullable Integer looks,
            @Nullable Map<String, Integer> peaks,
            @Nullable Map<String, Integer> longestMs) {
        this(backends, looks, peaks, longestMs, null);
    }

    /** From a single look. */
    public WaitSample(Map<String, Double> backends) {
        this(backends, null, null, null);
    }

    /** The waits of the benchmark's backends, without those of other sessions. */
    public WaitSample benchmark() {
        return own == null ? this : new WaitSample(own.backends(), looks, own.peaks(), own.longestMs());
    }

    public double peakOf(String event) {
        return peaks == null ? backends.getOrDefault(event, 0.0) : peaks.getOrDefault(event, 0);
    }

    public double longestMsOf(String event) {
        return longestMs == null ? 0 : longestMs.getOrDefault(event, 0);
    }
}
