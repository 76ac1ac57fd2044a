package dev.pgtremor.sinks.influx;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Failure;
import dev.pgtremor.transport.Rejection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.influxdb.InfluxDBException;

/**
 * Writes and deletes, and tells a change that InfluxDB will never make from a moment at which it makes none.
 *
 * <p>The status alone does not: a proxy or a server in trouble answers 400 or 413 to everything. So a change is given up
 * only if it is declined twice, and a point that is known to be good goes through after each time. Every method throws
 * when trying again later may help.
 */
final class Changes {
    private static final String KNOWN_GOOD = "probe ok=true";
    private static final Set<Integer> ABOUT_THE_LINES = Set.of(400, 413, 422);
    private static final Set<Integer> ABOUT_THE_MOMENT = Set.of(0, 408, 429, 502, 503, 504);

    private final Influx influx;

    Changes(Influx influx) {
        this.influx = influx;
    }

    /** Stores all lines but those that it returns. */
    List<Rejection> write(List<String> lines) {
        List<Rejection> refused = writeOrFindBadLines(lines);
        InfluxSink.METRICS.delivered(lines.size() - refused.size());
        return refused;
    }

    private List<Rejection> writeOrFindBadLines(List<String> lines) {
        if (lines.isEmpty() || refusal(lines).isEmpty()) {
            return List.of();
        }
        probe();
        List<String> suspects = suspects(lines);
        if (suspects.isEmpty()) {
            return List.of();
        }
        probe();
        List<Rejection> refused = new ArrayList<>();
        for (String line : suspects) {
            // One that gets in now may have overwritten a later version of itself, so all must be written again.
            String reason = refusal(List.of(line))
                    .orElseThrow(() -> Failure.unreachable("InfluxDB declined a point, and then took it"));
            refused.add(new Rejection("influxdb", reason, line));
        }
        probe();
        return refused;
    }

    /** Deletes the points that meet an InfluxQL condition, or returns why InfluxDB does not. */
    List<Rejection> delete(List<String> measurements, String condition) {
        String statement = measurements.stream()
                .map(name -> '"' + name + '"')
                .collect(joining(", ", "DELETE FROM ", " WHERE " + condition));
        Optional<String> reason = Optional.empty();
        for (int attempt = 0; attempt < 2; attempt++) {
            reason = refusal(statement);
            if (reason.isEmpty()) {
                break;
            }
            probe();
        }
        return reason.map(why -> new Rejection("influxdb", why, statement)).stream()
                .toList();
    }

    /** Writing a point twice is harmless, so halving finds the bad ones without reading error texts. */
    private List<String> suspects(List<String> declined) {
        if (declined.size() == 1) {
            return declined;
        }
        int half = declined.size() / 2;
        List<String> found = new ArrayList<>();
        for (List<String> part : List.of(declined.subList(0, half), declined.subList(half, declined.size()))) {
            if (refusal(part).isPresent()) {
                found.addAll(suspects(part));
            }
        }
        return found;
    }

    private Optional<String> refusal(List<String> lines) {
        try {
            influx.write(lines);
            return Optional.empty();
        } catch (InfluxDBException e) {
            InfluxSink.METRICS.failed();
            if (HttpError.statusOf(e) == 404) {
                influx.createDatabase();
            }
            if (!ABOUT_THE_LINES.contains(HttpError.statusOf(e))) {
                throw e;
            }
            return Optional.of(Failure.reason(e));
        }
    }

    private Optional<String> refusal(String statement) {
        try {
            return influx.execute(statement);
        } catch (InfluxDBException e) {
            if (ABOUT_THE_MOMENT.contains(HttpError.statusOf(e))) {
                throw e;
            }
            return Optional.of(Failure.reason(e));
        }
    }

    private void probe() {
        refusal(List.of(KNOWN_GOOD)).ifPresent(reason -> {
            throw Failure.unreachable("InfluxDB takes no point at all (" + reason + ")");
        });
    }
}
