package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.producers.libpq.Database;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The sampler's one connection. It stays in autocommit, for within a transaction the statistics stand still. */
final class ServerSession implements AutoCloseable {
    static final String APPLICATION = "pgtremor";

    private final Connection connection;
    private final Database database;
    private final List<StatCollector.View> views;
    private final SampleDraft sample = new SampleDraft();
    private final Isolation isolation;
    private final ServerInfo info;
    private final StatCollector.Server server;
    private final boolean pooled;
    private final boolean seesAllSettings;

    private ServerSession(Database.Reached reached, List<StatCollector.View> views, Isolation isolation)
            throws SQLException {
        connection = reached.connection();
        database = reached.database();
        this.isolation = isolation;
        this.views = views;
        Map<String, String> settings = new HashMap<>();
        try (Statement statement = connection.createStatement()) {
            isolation.run("pg_settings", () -> {
                ResultSet rows = statement.executeQuery(ServerQueries.SETTINGS);
                while (rows.next()) {
                    settings.put(rows.getString(1), rows.getString(2));
                }
            });
            try (ResultSet row = statement.executeQuery(ServerQueries.IDENTITY)) {
                row.next();
                pooled = Pooler.isBehind(connection, row.getLong(4));
                info = new ServerInfo(
                        row.getString(1),
                        row.getInt(2),
                        row.getLong(3),
                        database.bySocket() ? "socket" : "tcp",
                        (database.bySocket() && !pooled) || onThisHost(database, row.getLong(4)),
                        settings);
                server = new StatCollector.Server(info.versionNum(), row.getBoolean(5));
                seesAllSettings = row.getBoolean(6);
            }
        }
        if (pooled) {
            Pooler.prepareNothing(connection);
        }
    }

    static ServerSession open(Database database, List<StatCollector.View> views, Isolation isolation)
            throws SQLException {
        Database.Reached reached = database.reach(APPLICATION);
        try {
            return new ServerSession(reached, views, isolation);
        } catch (SQLException e) {
            reached.connection().close();
            throw e;
        }
    }

    /** With the one host of a list that took the connection. */
    Database database() {
        return database;
    }

    /** Whether this connection goes through a pooler. */
    boolean pooled() {
        return pooled;
    }

    /** {@code pooler} is what is known of the benchmark's own connections. */
    ServerInfo info(@Nullable Boolean pooler) {
        return new ServerInfo(
                info.version(),
                info.versionNum(),
                info.startedMs(),
                info.connection(),
                info.local(),
                info.settings(),
                database.port(),
                pooler);
    }

    /** What our role may not see, and the remedy. */
    Optional<String> blindSpots() {
        List<String> lacks = new ArrayList<>();
        if (!server.seesAllSessions()) {
            lacks.add(
                    "pg_read_all_stats, so it sees only its own sessions, and cannot blame another role's, autovacuum or the checkpointer");
        }
        if (!seesAllSettings) {
            lacks.add("pg_read_all_settings, so shared_preload_libraries is not recorded");
        }
        return lacks.isEmpty()
                ? Optional.empty()
                : Optional.of("the sampler's role " + Figures.printable(database.user()) + " lacks "
                        + String.join("; it also lacks ", lacks) + ". GRANT pg_monitor to it to mend that.");
    }

    /** No limit is known if our role may not read them. */
    Headroom headroom(Database clients) throws SQLException {
        List<Headroom> read = new ArrayList<>();
        isolation.run("the connection limits", () -> read.add(Headroom.of(connection, clients)));
        return read.isEmpty() ? new Headroom(null, null, null) : read.get(0);
    }

    /** Takes whether a pooler keeps the benchmark's backends. */
    WorkMeter beginWork(boolean backendsStay) throws SQLException {
        return backendsStay ? WorkMeter.beginWalOnly(connection) : WorkMeter.begin(connection);
    }

    void poll(boolean glance) throws SQLException {
        roundTrip(glance, false);
        roundTrip(glance, true);
    }

    /** Runs the collectors' queries in one round trip. If that fails, each runs alone, so that only the faulty ones are lost. */
    private void roundTrip(boolean glance, boolean followUps) throws SQLException {
        Map<StatCollector.View, String> queries = new LinkedHashMap<>();
        for (StatCollector.View view : views) {
            if (view.followsUp() == followUps) {
                isolation.run(view.name(), () -> view.query(server, glance).ifPresent(sql -> queries.put(view, sql)));
            }
        }
        try {
            execute(queries);
        } catch (SQLException e) {
            if (Isolation.isTransient(e)) {
                throw e;
            }
            for (Map.Entry<StatCollector.View, String> query : queries.entrySet()) {
                isolation.run(query.getKey().name(), () -> execute(Map.ofEntries(query)));
            }
        }
    }

    List<Payload> sample() throws SQLException {
        poll(false);
        views.forEach(view -> isolation.run(view.name(), () -> view.report(sample)));
        return sample.finish(ServerSample::new, System.nanoTime());
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    /** The driver keeps each text prepared on the server, and sends its statements without waiting between them. */
    private void execute(Map<StatCollector.View, String> queries) throws SQLException {
        if (queries.isEmpty()) {
            return;
        }
        try (PreparedStatement statement = connection.prepareStatement(String.join(";", queries.values()))) {
            statement.execute();
            for (StatCollector.View view : queries.keySet()) {
                isolation.run(view.name(), () -> view.read(statement.getResultSet(), sample));
                statement.getMoreResults();
            }
        }
    }

    /** A loopback address may be a tunnel's end, so our backend must also be among this host's processes. */
    private static boolean onThisHost(Database database, long backendPid) {
        try {
            InetAddress address =
                    database.bySocket() ? InetAddress.getLoopbackAddress() : InetAddress.getByName(database.address());
            boolean ours = address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
            return ours
                    && (!Files.isDirectory(Path.of("/proc"))
                            || Files.readString(Path.of("/proc/" + backendPid + "/comm"))
                                    .startsWith("post"));
        } catch (IOException notHere) {
            return false;
        }
    }
}
