package dev.pgtremor.producers.serverlog;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.ServerLog;
import java.util.Optional;

/** A token bucket for the entries of one kind and severity. Those that it turns away are counted, once a second. */
final class FloodLimit {
    /** Enough to show what a flood is made of. */
    private static final int BURST = 20;
    /** After the burst, a flood costs the archive about as much as the samples do. */
    private static final long MS_PER_ENTRY = 1000;

    private final ServerLog.Kind kind;
    private final String severity;
    /** When the bucket will be full again. */
    private long fullAtMs;

    private long omitted;
    private long firstOmittedMs;

    FloodLimit(ServerLog.Kind kind, String severity) {
        this.kind = kind;
        this.severity = severity;
    }

    boolean admits(long nowMs) {
        long afterMs = Math.max(fullAtMs, nowMs) + MS_PER_ENTRY;
        if (afterMs - nowMs <= BURST * MS_PER_ENTRY) {
            fullAtMs = afterMs;
            return true;
        }
        if (omitted++ == 0) {
            firstOmittedMs = nowMs;
        }
        return false;
    }

    /** What stands for the entries that were turned away, once it is due or the run is ending. */
    Optional<ServerLog> count(long nowMs, boolean ending) {
        if (omitted == 0 || (!ending && nowMs - firstOmittedMs < MS_PER_ENTRY)) {
            return Optional.empty();
        }
        long count = omitted;
        omitted = 0;
        String message = "left out " + Figures.count(count, "more " + kind.label() + " message");
        return Optional.of(new ServerLog(kind, severity, message, null, null, null, null, count));
    }
}
