package dev.pgtremor.core.events;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The database server, as the sampler first found it.
 *
 * @param connection "socket" or "tcp"
 * @param local whether it runs on the host that was sampled
 * @param settings those of an allow-list that are not at their default, and those that initdb fixed
 * @param port the one that the sampler connected to; null in older runs
 * @param pooler whether a connection pooler stands between the benchmark and the server; null if that is unknown
 */
public record ServerInfo(
        String version,
        int versionNum,
        long startedMs,
        String connection,
        boolean local,
        Map<String, String> settings,
        @Nullable Integer port,
        @Nullable Boolean pooler)
        implements Payload {
    /** Settings that the server always calls its default, though they differ between servers. Older runs lack them. */
    public static final Set<String> ALWAYS_RECORDED =
            Set.of("block_size", "data_checksums", "huge_pages_status", "wal_block_size", "wal_segment_size");

    public ServerInfo {
        requireNonNull(version, "version is missing");
        requireNonNull(connection, "connection is missing");
        settings = Collections.unmodifiableSortedMap(new TreeMap<>(settings));
    }

    /** One whose port and pooler are unknown. */
    public ServerInfo(
            String version,
            int versionNum,
            long startedMs,
            String connection,
            boolean local,
            Map<String, String> settings) {
        this(version, versionNum, startedMs, connection, local, settings, null, null);
    }
}
