package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.events.Usage;
import dev.pgtremor.transport.Background;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Measures the server's work for a benchmark: WAL, buffers, I/O and syncs.
 *
 * <p>A backend tells the views of its work up to a second late, and in full only when it ends. So the window is the whole
 * life of the benchmark's connections, from before the first is opened until the last backend has gone.
 */
public final class WorkMeter {
    /** A thousand backends end within this. Those of a pooler stay, and are not waited for. */
    private static final Duration TIME_TO_END = Duration.ofSeconds(1);

    private static final Duration POLL = Duration.ofMillis(10);

    /** Before PostgreSQL 15, the views are read from a file that may be 500 ms old. */
    private static final Duration COLLECTORS_DELAY = Duration.ofMillis(550);

    private static final String BACKENDS = """
            select count(*) as backends from pg_catalog.pg_stat_get_activity(null)
            where datid is not null and usesysid is not null""";

    /** What has been inserted, which is ahead of what has been written where commits do not wait. */
    private static final String WAL_POSITION = """
            select case when not pg_is_in_recovery() then pg_current_wal_insert_lsn() - '0/0'::pg_lsn end as wal_bytes""";

    private final Connection connection;
    private final int version;
    private final boolean viewsToo;
    private final double backendsBefore;
    private final Map<String, Double> before;

    private WorkMeter(Connection connection, boolean viewsToo) throws SQLException {
        this.connection = connection;
        this.viewsToo = viewsToo;
        version = connection.getMetaData().getDatabaseMajorVersion();
        backendsBefore = backends();
        before = read(queries());
    }

    /** To be called before the benchmark connects. The connection must be in autocommit, and stays the caller's. */
    public static WorkMeter begin(Connection connection) throws SQLException {
        return new WorkMeter(connection, true);
    }

    /** For a benchmark whose backends will outlast it, as a pooler's do. Only the WAL's position is up to date then. */
    static WorkMeter beginWalOnly(Connection connection) throws SQLException {
        return new WorkMeter(connection, false);
    }

    /** To be called when the benchmark has exited, with all the transactions of its life. A counter that was reset is left out. */
    public Usage end(long transactions) throws SQLException {
        if (viewsToo) {
            awaitTheBackends();
        }
        Map<String, Double> grown = new HashMap<>();
        read(queries()).forEach((name, after) -> {
            Double start = before.get(name);
            if (start != null && after >= start) {
                grown.put(name, after - start);
            }
        });
        return new Usage(transactions, grown);
    }

    /** A backend reports its counts before it leaves the list of processes. */
    private void awaitTheBackends() throws SQLException {
        long deadline = System.nanoTime() + TIME_TO_END.toNanos();
        boolean awake = true;
        while (awake && backends() > backendsBefore && System.nanoTime() - deadline < 0) {
            awake = Background.sleep(POLL);
        }
        if (version < 15) {
            Background.sleep(COLLECTORS_DELAY);
        }
    }

    private double backends() throws SQLException {
        return read(List.of(BACKENDS)).getOrDefault("backends", 0.0);
    }

    /** Each column is named as in {@link Usage}. */
    private List<String> queries() {
        List<String> queries = new ArrayList<>(List.of(WAL_POSITION));
        if (!viewsToo) {
            return queries;
        }
        queries.add("""
                select sum(blks_hit) as buffer_hits, sum(blks_read) as buffer_reads, sum(temp_bytes) as temp_bytes
                from pg_catalog.pg_stat_database""");
        if (version >= 13) {
            queries.add("select sum(blks_read) as slru_reads from pg_catalog.pg_stat_slru");
        }
        if (version >= 14) {
            queries.add("select wal_records, wal_fpi" + (version < 18 ? ", wal_sync as wal_syncs" : "")
                    + " from pg_catalog.pg_stat_wal");
        }
        queries.add(version < 16 ? """
                select buffers_checkpoint + buffers_clean + buffers_backend as io_writes
                from pg_catalog.pg_stat_bgwriter""" : """
                select sum(writes) filter (where object <> 'wal') as io_writes,
                  sum(fsyncs) filter (where object <> 'wal') as fsyncs, sum(fsyncs) filter (where object = 'wal') as wal_syncs
                from pg_catalog.pg_stat_io""");
        return queries;
    }

    /** A view that may not be read is left out. The sampler reads the same ones, and has warned of it. */
    private Map<String, Double> read(List<String> queries) throws SQLException {
        Map<String, Double> values = new HashMap<>();
        for (String query : queries) {
            try (Statement statement = connection.createStatement();
                    ResultSet rows = statement.executeQuery(query)) {
                CounterView.readRow(rows, values);
            } catch (SQLException e) {
                if (Isolation.isTransient(e)) {
                    throw e;
                }
            }
        }
        return values;
    }
}
