package dev.pgtremor.core.causes;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.WaitSample;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Blames the wait events at which backends queued or sat through the pause; of several kinds, the longest queue's. */
record WaitRule(List<Kind> kinds) implements CauseRule {
    /** Looks come every 100 ms, so the last one within a pause finds a statement that has waited at least this share of it. */
    private static final double SEEN_SHARE_OF_A_PAUSE = 0.35;
    /** A statement must be this many times older than the oldest that is usually seen in the same wait. */
    private static final double OLDER = 4;
    /** The share of the clients by which a queue must grow, on average. */
    private static final double LONGER_QUEUE = 0.2;

    /** Wait events that have one remedy, by how their names begin. Capitals and suffixes changed between versions. */
    enum Kind {
        /** Backends also queue here behind one that waits for something else. */
        ROW_LOCK("lock", "Lock:tuple", "Lock:transactionid"),
        /** A lock on anything but a row is taken on purpose, and is no symptom of another trouble. */
        TABLE_LOCK("lock", "Lock:"),
        WAL("wal", "IO:WAL", "LWLock:WAL", "IPC:SyncRep"),
        IO("io", "IO:", "IPC:BufferIO", "LWLock:BufferIO", "LWLock:buffer_io"),
        LWLOCK("lwlock", "LWLock:");

        private final String cause;

        @SuppressWarnings("ImmutableEnumChecker") // never changed
        private final String[] beginnings;

        Kind(String cause, String... beginnings) {
            this.cause = cause;
            this.beginnings = beginnings;
        }

        /** An event is of the first kind that it fits. */
        boolean has(String event) {
            for (Kind kind : values()) {
                for (String beginning : kind.beginnings) {
                    if (event.regionMatches(true, 0, beginning, 0, beginning.length())) {
                        return kind == this;
                    }
                }
            }
            return false;
        }
    }

    @Override
    public Optional<Evidence> weigh(Samples samples) {
        SampleWindow waits = samples.waits();
        int asked = samples.episode().clients();
        double clients = Math.max(1, asked > 0 ? asked : waits.most(one -> one.backends(event -> true)));
        return kinds.stream()
                .filter(kind -> waits.most(
                                one -> one.each(kind::has, WaitSample::peakOf).count())
                        > 0)
                .filter(kind -> crowded(queue(waits, kind), clients) || held(samples, kind, clients))
                .max(Comparator.comparingDouble(kind -> queue(waits, kind).excess()))
                .map(kind -> evidence(waits, kind, clients));
    }

    @Override
    public String describe(Evidence evidence) {
        long waiting = Math.round(evidence.level());
        return waiting + " of " + Math.max(waiting, Math.round(evidence.capacity())) + " backends waited on "
                + evidence.figure()
                + (evidence.usual() > 0 ? " (usually " + Figures.rounded(evidence.usual()) + ")" : "");
    }

    /**
     * Whether a statement sat there for about as long as the pause, and has not been stuck all along. Unless it is a lock,
     * half of the clients must have waited there or behind it.
     */
    private static boolean held(Samples samples, Kind kind, double clients) {
        SampleWindow waits = samples.waits();
        Double pauseMs = samples.episode().pauseMs();
        ToDoubleFunction<TimedSample> oldestMs =
                one -> one.each(kind::has, WaitSample::longestMsOf).max().orElse(0);
        return pauseMs != null
                && waits.most(oldestMs) >= Math.max(SEEN_SHARE_OF_A_PAUSE * pauseMs, OLDER * waits.typical(oldestMs))
                && waits.most(oldestMs)
                        <= 2 * (samples.episode().toMs() - samples.episode().fromMs()) + pauseMs
                && (kind.cause.equals("lock")
                        || 2 * (waits.peak(kind::has) + waits.peak(Kind.ROW_LOCK::has)) >= clients);
    }

    private static boolean crowded(SampleWindow.Rise queue, double clients) {
        return queue.exceeds(Math.max(LONGER_QUEUE * clients, queue.usual() / 2));
    }

    private static SampleWindow.Rise queue(SampleWindow waits, Kind kind) {
        return waits.rise(kind.name(), one -> one.backends(kind::has));
    }

    private static Evidence evidence(SampleWindow waits, Kind kind, double clients) {
        String event = waits.during().stream()
                .map(TimedSample::waits)
                .filter(Objects::nonNull)
                .flatMap(sample -> sample.backends().entrySet().stream())
                .filter(wait -> kind.has(wait.getKey()))
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse("");
        double usual = waits.typical(one -> one.backends(event::equals));
        return new Evidence(kind.cause, event, usual, waits.peak(event::equals), clients);
    }
}
