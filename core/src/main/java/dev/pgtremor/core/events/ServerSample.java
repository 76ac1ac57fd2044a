package dev.pgtremor.core.events;

import java.util.Map;

/**
 * The server's statistics since the sample before.
 *
 * @param values gauges, and rates whose names end in _per_s; what the server cannot tell is absent
 */
public record ServerSample(Map<String, Double> values) implements Payload {
    public ServerSample {
        values = Named.sorted(values);
    }
}
