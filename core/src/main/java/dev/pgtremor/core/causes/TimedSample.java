package dev.pgtremor.core.causes;

import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.WaitSample;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A sample of the server, its waits, a host or the progress, with the span of epoch time since the sample before. */
record TimedSample(
        long fromMs,
        long toMs,
        Map<String, Double> values,
        @Nullable WaitSample waits,
        @Nullable Map<String, Culprit> culprits) {
    /** NaN for what was not sampled. */
    double figure(String name) {
        Double value = values.get(name);
        return value == null ? Double.NaN : value;
    }

    double figureOr(String name, double absent) {
        Double value = values.get(name);
        return value == null ? absent : value;
    }

    @Nullable
    Culprit culprit(String role) {
        return culprits == null ? null : culprits.get(role);
    }

    long spanMs() {
        return toMs - fromMs;
    }

    /** Negative if there is a gap between them. */
    long overlapMs(long from, long to) {
        return Math.min(to, toMs) - Math.max(from, fromMs);
    }
}
