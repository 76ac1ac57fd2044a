package dev.pgtremor.producers.sampling;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.WaitSample;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What the server's processes are doing. It looks at each glance, unless that is too costly, and a sample averages the looks. */
final class ActivityView implements StatCollector.View {
    /** The function behind pg_stat_activity, without the view's joins. It reads no query's text. */
    private static final String QUERY = """
            select coalesce(backend_type, case when datid is not null and usesysid is not null then 'hidden' end),
                   state, wait_event_type, wait_event,
              pid in (select v.pid from pg_catalog.pg_stat_get_progress_info('VACUUM') v) as vacuuming, count(*),
              date_part('epoch', statement_timestamp() - min(query_start)) * 1000 as oldest_ms,
              date_part('epoch', clock_timestamp() - statement_timestamp()) * 1000 as cost_ms
            from pg_catalog.pg_stat_get_activity(null) where pid <> pg_backend_pid() group by 1, 2, 3, 4, 5""";

    /** Asleep between a checkpoint's writes, or with no checkpoint to make. */
    private static final Pattern CHECKPOINTER_RESTS = Pattern.compile("(?i)CheckpointerMain|CheckpointWriteDelay");

    private final Pacing pacing = new Pacing();
    private final Map<String, Double> sums = new HashMap<>();
    private final Map<String, Double> waits = new HashMap<>();
    private final Map<String, Integer> peaks = new HashMap<>();
    private final Map<String, Integer> longestMs = new HashMap<>();
    private Server server = new Server(0, false);
    private int looks;
    private int mostConnections;
    private boolean hidden;
    private boolean clientsSeen;

    @Override
    public String name() {
        return "pg_stat_activity";
    }

    @Override
    public Optional<String> query(Server current, boolean glance) {
        server = current;
        return pacing.due() ? Optional.of(QUERY) : Optional.empty();
    }

    @Override
    public void read(ResultSet rows, SampleDraft sample) throws SQLException {
        looks++;
        int connections = 0;
        double costMs = 0;
        while (rows.next()) {
            String type = requireNonNullElse(rows.getString(1), "");
            String waitEvent = rows.getString(4);
            int count = rows.getInt(6);
            costMs = rows.getDouble(8);
            connections += type.equals("client backend") || type.equals("hidden") ? count : 0;
            hidden |= type.equals("hidden");
            if (rows.getBoolean(5) || type.equals("autovacuum worker")) {
                count("autovacuum_workers", type.equals("autovacuum worker") ? count : 0);
                count("vacuums_busy", "VacuumDelay".equals(waitEvent) ? 0 : count);
            } else if (type.equals("client backend")) {
                addClients(
                        requireNonNullElse(rows.getString(2), ""),
                        waitEvent == null ? WaitSample.RUNNING : rows.getString(3) + ":" + waitEvent,
                        count,
                        (int) Math.max(0, rows.getDouble(7)));
            } else if (type.equals("checkpointer")) {
                count("checkpoint_running", "CheckpointerMain".equalsIgnoreCase(waitEvent) ? 0 : 1);
                // Before 14, a checkpointer that naps looks like one that is on a CPU.
                boolean busy = waitEvent == null
                        ? server.versionNum() >= 140000
                        : !CHECKPOINTER_RESTS.matcher(waitEvent).matches();
                count("checkpoint_busy", busy ? 1 : 0);
                count("checkpoint_syncing", waitEvent != null && waitEvent.endsWith("Sync") ? 1 : 0);
            }
        }
        mostConnections = Math.max(mostConnections, connections);
        pacing.add(costMs);
    }

    /** Reports averages, and the most connections of one look. What our role may not see is left out, not taken for 0. */
    @Override
    public void report(SampleDraft sample) {
        if (looks == 0) {
            return;
        }
        if (server.seesAllSessions()) {
            List.of("autovacuum_workers", "vacuums_busy").forEach(name -> count(name, 0));
        }
        if (!hidden || clientsSeen) {
            List.of("active", "idle_in_transaction").forEach(name -> count(name, 0));
            sample.events.add(new WaitSample(averaged(waits), looks, Map.copyOf(peaks), Map.copyOf(longestMs)));
        }
        sample.gauges.putAll(averaged(sums));
        sample.gauges.put("connections", (double) mostConnections);
        List.of(sums, waits, peaks, longestMs).forEach(Map::clear);
        looks = 0;
        mostConnections = 0;
        hidden = false;
        clientsSeen = false;
    }

    private void addClients(String state, String event, int count, int ageMs) {
        clientsSeen = true;
        if (state.equals("active")) {
            count("active", count);
            waits.merge(event, (double) count, Double::sum);
            peaks.merge(event, count, Math::max);
            longestMs.merge(event, ageMs, Math::max);
        } else if (state.startsWith("idle in transaction")) {
            count("idle_in_transaction", count);
        }
    }

    private void count(String name, int count) {
        sums.merge(name, (double) count, Double::sum);
    }

    private Map<String, Double> averaged(Map<String, Double> totals) {
        Map<String, Double> means = new HashMap<>();
        totals.forEach((name, sum) -> means.put(name, Counters.rounded(sum / looks)));
        return means;
    }
}
