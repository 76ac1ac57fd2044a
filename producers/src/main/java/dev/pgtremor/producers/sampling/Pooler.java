package dev.pgtremor.producers.sampling;

import dev.pgtremor.producers.libpq.Database;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** Tells a connection pooler from a server. A pooler greets its clients with a process id of its own making. */
final class Pooler {
    private Pooler() {}

    static boolean isBehind(Connection connection, long backendPid) throws SQLException {
        return connection.unwrap(PGConnection.class).getBackendPID() != backendPid;
    }

    /** Connects for a moment to find out. Null if that fails, which the benchmark will then report itself. */
    static @Nullable Boolean isOnTheWayTo(Database database) {
        if (database.unlikeLibpq().isPresent()) {
            return null;
        }
        try (Connection connection = database.connect(ServerSession.APPLICATION);
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("select pg_backend_pid()")) {
            return row.next() && isBehind(connection, row.getLong(1));
        } catch (SQLException e) {
            return null;
        }
    }

    /** The next transaction may get another backend, which would not know a prepared statement. */
    static void prepareNothing(Connection connection) throws SQLException {
        connection.unwrap(PGConnection.class).setPrepareThreshold(0);
    }
}
