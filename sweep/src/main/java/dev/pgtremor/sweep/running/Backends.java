package dev.pgtremor.sweep.running;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.sweep.plan.Cpus;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.turns.Pinning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Asks a server which of its processes serve a benchmark. */
final class Backends implements AutoCloseable {
    /** The kernel's start times count from a boot time in whole seconds. */
    private static final Duration SAME_START = Duration.ofSeconds(5);

    private final Connection connection;
    private final int port;

    Backends(ServerUnderTest server, Point point) throws SQLException {
        port = Database.of(Map.of(), server.environment(point)).port();
        connection = server.connect(point);
    }

    Set<Long> named(String application) throws SQLException {
        return pids("select pid from pg_catalog.pg_stat_activity where application_name = ?", application);
    }

    /** Whether one of them is in a transaction that has written or locked a row. */
    boolean writing(String application) throws SQLException {
        return !pids(
                        "select pid from pg_catalog.pg_stat_activity where application_name = ? and backend_xid is not null",
                        application)
                .isEmpty();
    }

    /** The postmaster of a user's server. Fails unless its backends run on this machine, and we may pin them. */
    long postmasterIfPinnable(String variant, Cpus cpus) throws SQLException {
        Optional<ProcessHandle> backend;
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(
                        "select pid, backend_start, current_setting('port')::int from pg_catalog.pg_stat_activity where pid = pg_backend_pid()")) {
            row.next();
            Instant started = row.getTimestamp(2).toInstant();
            // A pooler's backends outlast the run, and would stay pinned.
            boolean direct = row.getInt(3) == port;
            backend = ProcessHandle.of(row.getLong(1)).filter(process -> direct && isBackend(process, started));
        }
        String cannot = "this study cannot be paired: the server of " + variant;
        long postmaster = backend.flatMap(ProcessHandle::parent)
                .orElseThrow(
                        () -> Failure.badInput(
                                cannot
                                        + " is on another machine, in a container or behind a pooler, so it cannot be pinned to the client's CPU;"
                                        + " connect to it directly on its own machine, give the variant an 'install', or use 'design: interleaved'"))
                .pid();
        Pinning.pin(cpus, List.of(backend.orElseThrow().pid())).ifPresent(complaint -> {
            throw Failure.badInput(
                    cannot + " cannot be pinned (" + complaint
                            + "); run the sweep as the server's own user, give the variant an 'install', or use 'design: interleaved'");
        });
        return postmaster;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    /** A server elsewhere can name the pid of any process here. */
    private static boolean isBackend(ProcessHandle process, Instant started) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/comm")).startsWith("post")
                    && process.info()
                            .startInstant()
                            .filter(start ->
                                    Duration.between(start, started).abs().compareTo(SAME_START) < 0)
                            .isPresent();
        } catch (IOException notToBeSeen) {
            return false;
        }
    }

    private Set<Long> pids(String query, String application) throws SQLException {
        Set<Long> pids = new HashSet<>();
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            statement.setString(1, application);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    pids.add(rows.getLong(1));
                }
            }
        }
        return pids;
    }
}
