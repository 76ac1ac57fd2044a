package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.events.Culprit;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;

/** The standbys that are connected, and how far the slowest lags. Backends that wait for one are among the wait events. */
final class ReplicationView implements StatCollector.View {
    /** The function behind pg_stat_replication, without the view's pass over all sessions. */
    private static final String QUERY = """
            select count(*) as standbys, count(*) filter (where sync_state in ('sync', 'quorum')) as synchronous,
              date_part('epoch', max(flush_lag)) * 1000 as lag_ms,
              (array_agg(pid order by flush_lsn) filter (where sync_state in ('sync', 'quorum')))[1] as slowest
            from pg_catalog.pg_stat_get_wal_senders()""";

    private final Sessions sessions;
    private boolean seesAll;

    ReplicationView(Sessions sessions) {
        this.sessions = sessions;
    }

    @Override
    public String name() {
        return "pg_stat_replication";
    }

    @Override
    public Optional<String> query(Server server, boolean glance) {
        seesAll = server.seesAllSessions();
        return glance ? Optional.empty() : Optional.of(QUERY);
    }

    @Override
    public void read(ResultSet rows, SampleDraft sample) throws SQLException {
        rows.next();
        sample.gauges.put("standbys", rows.getDouble("standbys"));
        if (seesAll) {
            sample.gauges.put("sync_standbys", rows.getDouble("synchronous"));
        }
        double lagMs = rows.getDouble("lag_ms");
        if (!rows.wasNull()) {
            sample.gauges.put("replication_lag_ms", Counters.rounded(lagMs));
        }
        long slowest = rows.getLong("slowest");
        if (slowest > 0) {
            sample.culprits.put(
                    Culprit.STANDBY,
                    sessions.all().stream()
                            .filter(group -> group.pid() == slowest)
                            .map(group -> SessionGroup.standby(group.identity(), slowest))
                            .findFirst()
                            .orElse(Culprit.ofProcess(slowest, "standby")));
        }
    }
}
