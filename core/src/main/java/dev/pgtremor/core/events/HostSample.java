package dev.pgtremor.core.events;

import java.util.Map;

/**
 * The machine's load since the sample before.
 *
 * @param values with the unit at the end of each name; what the kernel does not offer is absent
 */
public record HostSample(Map<String, Double> values) implements Payload {
    public HostSample {
        values = Named.sorted(values);
    }
}
