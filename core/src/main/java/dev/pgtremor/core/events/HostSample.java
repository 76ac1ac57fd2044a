package dev.pgtremor.core.events;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The machine's load since the sample before.
 *
 * @param values with the unit at the end of each name; what the kernel does not offer is absent
 * @param culprits the suspects of this span, by their role in {@link Culprit}; null if there are none
 */
public record HostSample(
        Map<String, Double> values, @Nullable Map<String, Culprit> culprits) implements Payload {
    public HostSample {
        values = SortedFigures.copyOf(values);
        culprits = culprits == null || culprits.isEmpty() ? null : SortedFigures.copyOf(culprits);
    }

    public HostSample(Map<String, Double> values) {
        this(values, null);
    }

    public @Nullable Culprit culprit(String role) {
        return culprits == null ? null : culprits.get(role);
    }
}
