package dev.pgtremor.core.events;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * The database server, as the sampler first found it.
 *
 * @param connection "socket" or "tcp"
 * @param local whether it runs on the host that was sampled
 * @param settings those of an allow-list that are not at their default
 */
public record ServerInfo(
        String version, int versionNum, long startedMs, String connection, boolean local, Map<String, String> settings)
        implements Payload {
    public ServerInfo {
        requireNonNull(version, "version is missing");
        requireNonNull(connection, "connection is missing");
        settings = Collections.unmodifiableSortedMap(new TreeMap<>(settings));
    }
}
