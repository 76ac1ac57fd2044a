package dev.pgtremor.benchmarks.causes;

import dev.pgtremor.postgres.Installation;
import dev.pgtremor.postgres.ThrowawayCluster;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.programs.Programs;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A throwaway server in a cgroup of its own, with pgbench's tables and those that the faults work on. */
final class Target implements AutoCloseable {
    static final int VACUUMED_TABLES = 16;
    /** Each row of the ballast fills a page. */
    static final int BALLAST_PAGES = 120_000;

    final CpuLimit cpuLimit;
    private final Installation installation;
    private final ThrowawayCluster cluster;

    Target(Installation installation, CpuLimit cpuLimit) throws SQLException {
        this.installation = installation;
        this.cpuLimit = cpuLimit;
        cluster = new ThrowawayCluster(installation, Path.of(System.getProperty("java.io.tmpdir")));
        try {
            cluster.start(
                    List.of(
                            "shared_buffers=2GB",
                            "max_wal_size=20GB",
                            "checkpoint_timeout=1h",
                            // A checkpoint then leaves all its writes to its final sync.
                            "checkpoint_flush_after=0",
                            "max_connections=" + (50 + 40 * Runtime.getRuntime().availableProcessors())),
                    cpuLimit.wrapper());
            Programs.run(program(pgbench(), "-i", "-q", "-s", "10")).orFail("make pgbench's tables");
            for (int i = 0; i < VACUUMED_TABLES; i++) {
                sql("create unlogged table side" + i + " (n int) with (autovacuum_enabled = off)");
                sql("insert into side" + i + " select generate_series(1, 500000)");
            }
            sql("create table ballast (n int, filler char(500)) with (fillfactor = 10, autovacuum_enabled = off)");
            sql("insert into ballast select generate_series(1, " + BALLAST_PAGES + "), ''");
        } catch (SQLException | RuntimeException e) {
            cluster.close();
            throw e;
        }
    }

    String pgbench() {
        return installation.program("pgbench").toString();
    }

    Map<String, String> environment() {
        return cluster.environment();
    }

    /** A path on the server's disk. */
    Path scratchFile(String name) {
        return cluster.dataFolder().resolveSibling(name);
    }

    ProcessBuilder program(String... words) {
        ProcessBuilder program = new ProcessBuilder(words);
        program.environment().clear();
        program.environment().putAll(environment());
        return program;
    }

    Connection connect(String application) throws SQLException {
        Connection connection = Database.of(Map.of(), environment()).connect(application);
        connection.setNetworkTimeout(Runnable::run, 0);
        sql(connection, "set statement_timeout = 0; set lock_timeout = 0");
        return connection;
    }

    List<String> sql(String text) throws SQLException {
        try (Connection connection = connect("admin")) {
            return sql(connection, text);
        }
    }

    /** Returns the first column of the first statement's rows. */
    static List<String> sql(Connection connection, String text) throws SQLException {
        List<String> column = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            if (statement.execute(text)) {
                for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                    column.add(rows.getString(1));
                }
            }
        }
        return column;
    }

    @Override
    public void close() {
        cluster.close();
    }
}
