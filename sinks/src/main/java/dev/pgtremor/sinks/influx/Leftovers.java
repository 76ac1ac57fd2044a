package dev.pgtremor.sinks.influx;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.SeriesSnapshot;
import dev.pgtremor.transport.Rejection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.influxdb.InfluxDBException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each conclusion across runs at one point. Its time is when the fluctuation job first drew it, so a job that has
 * lost its state, as with a wiped Kafka, may give it another, and the earlier point would stay beside it for ever.
 */
final class Leftovers {
    private static final Logger LOG = LoggerFactory.getLogger(Leftovers.class);

    /** Forgetting them costs only a query for each that changes again. */
    private static final int MOST_REMEMBERED = 50_000;

    private final Influx influx;
    private final Changes changes;
    private final Map<String, Long> onlyAtMs = new HashMap<>();
    private boolean warned;

    Leftovers(Influx influx, Changes changes) {
        this.influx = influx;
        this.changes = changes;
    }

    /** Removes the other points of a conclusion that has just been written. Throws when trying again may help. */
    synchronized void remove(Conclusion written) {
        List<String> measurements = measurements(written);
        if (measurements.isEmpty() || Objects.equals(onlyAtMs.get(written.id()), written.timeMs())) {
            return;
        }
        // A history's rows stand a millisecond apart.
        long lastMs = written.timeMs()
                + (written instanceof HistorySnapshot history
                        ? Math.max(0, Math.max(history.markSlots(), history.changeSlots()) - 1)
                        : 0);
        String same = "\"id\" = " + LineProtocol.literal(written.id());
        if (mayStandElsewhere(measurements.get(0), same, written.timeMs(), lastMs)) {
            for (String side : List.of("< " + written.timeMs(), "> " + lastMs)) {
                changes.delete(measurements, same + " AND time " + side + "ms").forEach(this::warnOnce);
            }
        }
        if (onlyAtMs.size() == MOST_REMEMBERED) {
            onlyAtMs.clear();
        }
        onlyAtMs.put(written.id(), written.timeMs());
    }

    /** Asking is cheaper than deleting, but a user who may only write cannot ask. */
    private boolean mayStandElsewhere(String measurement, String same, long firstMs, long lastMs) {
        try {
            return influx.query("SELECT * FROM \"" + measurement + "\" WHERE " + same).stream()
                    .anyMatch(row -> !(row.get("time") instanceof Number time)
                            || time.longValue() < firstMs
                            || time.longValue() > lastMs);
        } catch (InfluxDBException | Failure unanswered) {
            return true;
        }
    }

    private void warnOnce(Rejection refused) {
        if (!warned) {
            LOG.warn("InfluxDB does not delete, so a series or a verdict may stand twice: {}", refused.reason());
        }
        warned = true;
    }

    private static List<String> measurements(Conclusion conclusion) {
        if (conclusion instanceof Finding finding) {
            return finding.kind().withinRun() ? List.of() : List.of("findings");
        }
        if (conclusion instanceof HistorySnapshot) {
            return List.of("history", "changes");
        }
        return conclusion instanceof SeriesSnapshot ? List.of("series") : List.of("verdicts", "points", "wait_shifts");
    }
}
