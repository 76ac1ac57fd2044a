package dev.pgtremor.producers.sampling;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;

/** A view that gives one row of cumulative counters. Each column is named as in the sample: see {@link Counters}. */
record CounterView(String name, int sinceVersion, IntFunction<String> queryByVersion) implements StatCollector.View {
    static CounterView database() {
        return new CounterView("pg_stat_database", 0, version ->
                """
                select %s xact_commit as commits_per_s, xact_rollback as rollbacks_per_s, deadlocks,
                  blks_hit as blocks_hit_per_s, blks_read as blocks_read_per_s, temp_bytes as temp_bytes_per_s
                from pg_catalog.pg_stat_database where datname = current_database()""".formatted(version >= 140000 ? "sessions as sessions_per_s," : ""));
    }

    /** Before PostgreSQL 17, it also holds the checkpointer's counters. */
    static CounterView backgroundWriter() {
        return new CounterView("pg_stat_bgwriter", 0, version -> """
                select %s buffers_clean as buffers_clean_per_s, buffers_alloc as buffers_allocated_per_s
                from pg_catalog.pg_stat_bgwriter""".formatted(version >= 170000 ? "" : """
                checkpoints_timed, checkpoints_req as checkpoints_requested, checkpoint_write_time as checkpoint_write_ms,
                checkpoint_sync_time as checkpoint_sync_ms, buffers_checkpoint as buffers_checkpoint_per_s,
                buffers_backend as buffers_backend_per_s,"""));
    }

    static CounterView checkpointer() {
        return new CounterView("pg_stat_checkpointer", 170000, version -> """
                select num_timed as checkpoints_timed, num_requested as checkpoints_requested, write_time as checkpoint_write_ms,
                  sync_time as checkpoint_sync_ms, buffers_written as buffers_checkpoint_per_s
                from pg_catalog.pg_stat_checkpointer""");
    }

    static CounterView wal() {
        return new CounterView("pg_stat_wal", 140000, version -> """
                select wal_records as wal_records_per_s, wal_fpi as wal_fpi_per_s, wal_buffers_full as wal_buffers_full_per_s
                from pg_catalog.pg_stat_wal""");
    }

    /** Of relations only. From PostgreSQL 18 on, the view has WAL too. */
    static CounterView io() {
        return new CounterView("pg_stat_io", 160000, version -> """
                select sum(reads) as io_reads_per_s, sum(writes) as io_writes_per_s, sum(extends) as io_extends_per_s,
                  sum(fsyncs) as io_fsyncs_per_s, sum(evictions) as io_evictions_per_s,
                  sum(writes) filter (where backend_type = 'client backend' and context = 'normal') as io_backend_writes_per_s,
                  sum(reads + writes) filter (where context = 'vacuum') as io_vacuum_per_s
                from pg_catalog.pg_stat_io where object <> 'wal'""");
    }

    static CounterView slru() {
        return new CounterView("pg_stat_slru", 130000, version -> """
                select sum(blks_hit) as slru_hits_per_s, sum(blks_read) as slru_reads_per_s,
                  sum(blks_written) as slru_writes_per_s
                from pg_catalog.pg_stat_slru""");
    }

    static CounterView walPosition() {
        return new CounterView("the WAL position", 0, version -> """
                select case when pg_is_in_recovery() then pg_last_wal_replay_lsn() else pg_current_wal_lsn() end
                  - '0/0'::pg_lsn as wal_bytes_per_s""");
    }

    @Override
    public Optional<String> query(Server server, boolean glance) {
        return glance || server.versionNum() < sinceVersion
                ? Optional.empty()
                : Optional.of(queryByVersion.apply(server.versionNum()));
    }

    @Override
    public void read(ResultSet rows, SampleDraft sample) throws SQLException {
        readRow(rows, sample.totals);
    }

    /** Puts the first row's numbers under their columns' names. */
    static void readRow(ResultSet rows, Map<String, Double> values) throws SQLException {
        int columns = rows.next() ? rows.getMetaData().getColumnCount() : 0;
        for (int i = 1; i <= columns; i++) {
            double value = rows.getDouble(i);
            if (!rows.wasNull()) {
                values.put(rows.getMetaData().getColumnLabel(i), value);
            }
        }
    }
}
