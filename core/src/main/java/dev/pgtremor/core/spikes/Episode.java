package dev.pgtremor.core.spikes;

import dev.pgtremor.core.detection.Detection;
import dev.pgtremor.core.results.Finding;
import org.jspecify.annotations.Nullable;

/**
 * A disturbance as far as it has been seen.
 *
 * @param timeMs epoch time of its start
 * @param stalledS for how long no transaction completed
 * @param better a shift to a faster level
 * @param loss null where the detector cannot tell
 */
public record Episode(
        Finding.Kind kind,
        boolean open,
        long timeMs,
        double fromS,
        double toS,
        @Nullable Long pauseMs,
        double stalledS,
        String message,
        boolean better,
        @Nullable Loss loss)
        implements Detection {
    public Episode(
            Finding.Kind kind,
            boolean open,
            long timeMs,
            double fromS,
            double toS,
            @Nullable Long pauseMs,
            double stalledS,
            String message,
            boolean better) {
        this(kind, open, timeMs, fromS, toS, pauseMs, stalledS, message, better, null);
    }

    public Episode(
            Finding.Kind kind,
            boolean open,
            long timeMs,
            double fromS,
            double toS,
            @Nullable Long pauseMs,
            double stalledS,
            String message) {
        this(kind, open, timeMs, fromS, toS, pauseMs, stalledS, message, false);
    }
}
