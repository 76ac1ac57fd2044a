package dev.pgtremor.producers.sampling;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.WaitSample;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One look at what the server's processes are doing. */
final class Activity {
    private final Map<String, Double> gauges = new HashMap<>(Map.of("connections", 0.0));
    private final Map<String, Double> waits = new HashMap<>();
    private boolean hidden;

    private Activity() {}

    /** Reads the rows of {@link ServerQueries#ACTIVITY}. Without the privilege, what other roles do is left out, not taken for idleness. */
    static Activity of(ResultSet rows, boolean seesAll) throws SQLException {
        Activity activity = new Activity();
        if (seesAll) {
            activity.gauges.put("autovacuum_workers", 0.0);
        }
        while (rows.next()) {
            activity.add(
                    requireNonNullElse(rows.getString(1), ""),
                    requireNonNullElse(rows.getString(2), ""),
                    rows.getString(3),
                    rows.getString(4),
                    rows.getDouble(5));
        }
        if (activity.seesClients()) {
            activity.gauges.putIfAbsent("active", 0.0);
            activity.gauges.putIfAbsent("idle_in_transaction", 0.0);
        }
        return activity;
    }

    Map<String, Double> gauges() {
        return gauges;
    }

    Optional<WaitSample> waits() {
        return seesClients() ? Optional.of(new WaitSample(waits)) : Optional.empty();
    }

    private boolean seesClients() {
        return !hidden || gauges.containsKey("active");
    }

    private void add(String type, String state, @Nullable String waitType, @Nullable String waitEvent, double count) {
        switch (type) {
            case "client backend" -> {
                gauges.merge("connections", count, Double::sum);
                gauges.merge("active", state.equals("active") ? count : 0, Double::sum);
                if (state.equals("active")) {
                    waits.merge(
                            waitEvent == null ? WaitSample.RUNNING : waitType + ":" + waitEvent, count, Double::sum);
                } else if (state.startsWith("idle in transaction")) {
                    gauges.merge("idle_in_transaction", count, Double::sum);
                }
            }
            case "hidden" -> {
                hidden = true;
                gauges.merge("connections", count, Double::sum);
            }
            case "autovacuum worker" -> gauges.merge("autovacuum_workers", count, Double::sum);
            case "checkpointer" ->
                gauges.put("checkpoint_running", "CheckpointerMain".equalsIgnoreCase(waitEvent) ? 0.0 : 1.0);
            default -> {}
        }
    }
}
