package dev.pgtremor.core.events;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The server's statistics since the sample before.
 *
 * @param values gauges, and rates whose names end in _per_s; what the server cannot tell is absent
 * @param culprits the suspects of this span, by their role in {@link Culprit}; null if there are none
 */
public record ServerSample(
        Map<String, Double> values, @Nullable Map<String, Culprit> culprits) implements Payload {
    public ServerSample {
        values = SortedFigures.copyOf(values);
        culprits = culprits == null || culprits.isEmpty() ? null : SortedFigures.copyOf(culprits);
    }

    public ServerSample(Map<String, Double> values) {
        this(values, null);
    }

    public @Nullable Culprit culprit(String role) {
        return culprits == null ? null : culprits.get(role);
    }
}
