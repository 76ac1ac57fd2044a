package dev.pgtremor.core.course;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.ServerLog;
import dev.pgtremor.core.events.ServerSample;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Counts the checkpoints that the amount of WAL forced. The server's log says which those are. Its counters do not tell them
 * from a CHECKPOINT command, so without the log they are known by the WAL that was written for each.
 *
 * @param maxWalMb the server's max_wal_size; 0 until it is known
 */
record ForcedCheckpoints(double maxWalMb, double walMb, long requested, long logged) {
    static final ForcedCheckpoints NONE = new ForcedCheckpoints(0, 0, 0, 0);

    private static final String DEFAULT_MAX_WAL_SIZE = "1GB";
    private static final double BYTES_PER_MB = 1 << 20;
    private static final List<String> UNITS = List.of("MB", "GB", "TB");
    private static final Pattern SIZE = Pattern.compile("(\\d+)(MB|GB|TB)");
    /** Before PostgreSQL 12 the reason was called xlog. */
    private static final Pattern FORCED = Pattern.compile("checkpoint starting:.*\\b(wal|xlog)\\b");
    /** One is forced after a half of max_wal_size or more, less the rounding to whole segments and the WAL from before the run. */
    private static final double LEAST_SHARE = 0.25;

    ForcedCheckpoints with(ServerInfo server) {
        Matcher size = SIZE.matcher(server.settings().getOrDefault("max_wal_size", DEFAULT_MAX_WAL_SIZE));
        double megabytes =
                size.matches() ? Double.parseDouble(size.group(1)) * Math.pow(1024, UNITS.indexOf(size.group(2))) : 0;
        return new ForcedCheckpoints(megabytes, walMb, requested, logged);
    }

    ForcedCheckpoints with(ServerSample sample, double spanS) {
        return new ForcedCheckpoints(
                maxWalMb,
                walMb + sample.values().getOrDefault("wal_bytes_per_s", 0.0) * spanS / BYTES_PER_MB,
                requested + Math.round(sample.values().getOrDefault("checkpoints_requested", 0.0)),
                logged);
    }

    ForcedCheckpoints with(ServerLog entry) {
        return FORCED.matcher(entry.message()).lookingAt()
                ? new ForcedCheckpoints(maxWalMb, walMb, requested, logged + 1)
                : this;
    }

    long count() {
        boolean explained = maxWalMb > 0 && walMb >= LEAST_SHARE * maxWalMb * requested;
        return Math.max(logged, explained ? requested : 0);
    }

    String describe(double elapsedS) {
        return "the amount of WAL forced " + Figures.count(count(), "checkpoint") + " in "
                + Figures.rounded(Math.rint(elapsedS))
                + " s, and each brings a burst of full-page writes; raise max_wal_size"
                + (maxWalMb > 0 && walMb > 0
                        ? ", which is " + Figures.rounded(maxWalMb) + " MB while the run writes "
                                + Figures.rounded(60 * walMb / Math.max(1, elapsedS)) + " MB a minute"
                        : "");
    }
}
