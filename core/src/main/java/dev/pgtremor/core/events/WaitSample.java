package dev.pgtremor.core.events;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the active client backends were doing.
 *
 * @param backends how many, on average, by "Type:Event" or {@link #RUNNING}
 */
public record WaitSample(Map<String, Double> backends) implements Payload {
    /** Active, and waiting for nothing that PostgreSQL knows of. */
    public static final String RUNNING = "CPU";

    public WaitSample {
        backends = Collections.unmodifiableSortedMap(new TreeMap<>(Map.copyOf(backends)));
    }
}
