package dev.pgtremor.core.events;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * The server's statistics since the sample before.
 *
 * @param values gauges, and rates whose names end in _per_s; what the server cannot tell is absent
 */
public record ServerSample(Map<String, Double> values) implements Payload {
    public ServerSample {
        values = Collections.unmodifiableSortedMap(new TreeMap<>(Map.copyOf(values)));
    }
}
