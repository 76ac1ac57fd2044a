package dev.pgtremor.sinks.influx;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.summarizingLong;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.SeriesSnapshot;
import dev.pgtremor.transport.Rejection;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import org.influxdb.InfluxDBException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Chooses the time at which each conclusion across runs is stored, and sees to it that it is stored at no other.
 *
 * <p>A retention policy drops old points and refuses new ones at an old time, so a conclusion that changes must move on.
 * Its earlier points are deleted before the new ones are written, so that no query finds both. That also removes those of
 * a job that lost its state and drew the conclusion anew. On a server that does not delete, it stays where it is.
 */
final class ConclusionTimes {
    private static final Logger LOG = LoggerFactory.getLogger(ConclusionTimes.class);

    /** Each move costs a deletion, so moves are as rare as the shortest retention policy, one hour, safely allows. */
    private static final long STEP_MS = Duration.ofMinutes(30).toMillis();

    /** A query travels in a URL, which many proxies limit to 8 kB. */
    private static final int IDS_PER_STATEMENT = 100;

    /** Forgetting them costs only a query for those that change again. */
    private static final int MOST_REMEMBERED = 50_000;

    /** Where a conclusion should be stored, and where it is. They differ only if the server did not delete. */
    private record Place(long wantedMs, long storedMs) {}

    private final Influx influx;
    private final Changes changes;
    private final Map<String, Place> places = new HashMap<>();
    private boolean warned;

    ConclusionTimes(Influx influx, Changes changes) {
        this.influx = influx;
        this.changes = changes;
    }

    /**
     * Deletes the points that these conclusions have at other times. Throws when trying again later may help.
     *
     * @param conclusions one version of each
     * @return the time at which to write each, by its id
     */
    synchronized Map<String, Long> prepare(Collection<Conclusion> conclusions) {
        if (places.size() >= MOST_REMEMBERED) {
            places.clear();
        }
        conclusions.stream()
                .filter(conclusion -> !isPrepared(conclusion))
                .collect(groupingBy(ConclusionTimes::measurements))
                .forEach((measurements, alike) -> {
                    for (int from = 0; from < alike.size(); from += IDS_PER_STATEMENT) {
                        move(measurements, alike.subList(from, Math.min(alike.size(), from + IDS_PER_STATEMENT)));
                    }
                });
        Map<String, Long> timesMs = new HashMap<>();
        conclusions.forEach(conclusion -> timesMs.put(
                conclusion.id(), requireNonNull(places.get(conclusion.id())).storedMs()));
        return timesMs;
    }

    /** A finding within a run stays at its moment in that run. */
    static boolean isAcrossRuns(Conclusion conclusion) {
        return !(conclusion instanceof Finding finding && finding.kind().withinRun());
    }

    /** Its first time, moved on in whole steps towards its version, which is the epoch time of its latest change. */
    private static long wantedMs(Conclusion conclusion) {
        return conclusion.timeMs() + Math.max(0, conclusion.version() - conclusion.timeMs()) / STEP_MS * STEP_MS;
    }

    private boolean isPrepared(Conclusion conclusion) {
        Place place = places.get(conclusion.id());
        return place != null && place.wantedMs() == wantedMs(conclusion);
    }

    private void move(List<String> measurements, List<Conclusion> conclusions) {
        Optional<Map<String, LongSummaryStatistics>> stored = storedTimesMs(measurements.get(0), conclusions);
        // Asking is cheaper than deleting, but without an answer each of them may be stored anywhere.
        List<Conclusion> misplaced = conclusions.stream()
                .filter(conclusion -> stored.isEmpty()
                        || needsDeletion(conclusion, stored.get().get(conclusion.id())))
                .toList();
        boolean cleared = misplaced.isEmpty() || delete(measurements, misplaced);
        for (Conclusion conclusion : conclusions) {
            long wantedMs = wantedMs(conclusion);
            long unmovedMs = stored.map(timesMs -> timesMs.get(conclusion.id()))
                    .map(LongSummaryStatistics::getMin)
                    .orElse(conclusion.timeMs());
            places.put(conclusion.id(), new Place(wantedMs, cleared ? wantedMs : unmovedMs));
        }
    }

    /** The times of the points of each conclusion that has any. Empty for a user who may only write. */
    private Optional<Map<String, LongSummaryStatistics>> storedTimesMs(
            String measurement, List<Conclusion> conclusions) {
        try {
            return Optional.of(
                    influx.query("SELECT * FROM \"" + measurement + "\" WHERE " + anyOf(conclusions)).stream()
                            .collect(groupingBy(
                                    row -> String.valueOf(row.get("id")),
                                    summarizingLong(row -> ((Number) requireNonNull(row.get("time"))).longValue()))));
        } catch (InfluxDBException | Failure unanswered) {
            return Optional.empty();
        }
    }

    private static boolean needsDeletion(Conclusion conclusion, @Nullable LongSummaryStatistics timesMs) {
        // A history's rows are a millisecond apart.
        int spanMs = conclusion instanceof HistorySnapshot history
                ? Math.max(history.markSlots(), history.changeSlots())
                : 1;
        long wantedMs = wantedMs(conclusion);
        // A new one leaves its first time only after a deletion too, which shows that it can be moved again later.
        return timesMs == null
                ? wantedMs != conclusion.timeMs()
                : timesMs.getMin() != wantedMs || timesMs.getMax() >= wantedMs + spanMs;
    }

    private boolean delete(List<String> measurements, List<Conclusion> conclusions) {
        List<Rejection> refused = changes.delete(measurements, anyOf(conclusions));
        if (!refused.isEmpty() && !warned) {
            warned = true;
            LOG.warn(
                    "InfluxDB does not delete, so series and verdicts stay at their first time,"
                            + " and a retention policy may drop them: {}",
                    refused.get(0).reason());
        }
        return refused.isEmpty();
    }

    private static String anyOf(List<Conclusion> conclusions) {
        return conclusions.stream()
                .map(conclusion -> "\"id\" = " + LineProtocol.literal(conclusion.id()))
                .collect(joining(" OR "));
    }

    /** The first always has a point of the conclusion. */
    private static List<String> measurements(Conclusion conclusion) {
        if (conclusion instanceof Finding) {
            return List.of("findings");
        }
        if (conclusion instanceof HistorySnapshot) {
            return List.of("history", "changes", "history_notes");
        }
        return conclusion instanceof SeriesSnapshot
                ? List.of("series")
                : List.of("verdicts", "points", "wait_shifts", "figures");
    }
}
