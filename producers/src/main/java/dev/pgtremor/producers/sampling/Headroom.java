package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.Figures;
import dev.pgtremor.producers.libpq.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How many more connections a role can open to a database beside the sampler's. Null is no limit that the sampler counts against. */
record Headroom(
        @Nullable Integer server,
        @Nullable Integer role,
        @Nullable Integer database) {
    private static final String ANOTHER_WAY_IN = "; raise it, or let --db name another role and database";

    static Headroom of(Connection connection, Database clients) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(ServerQueries.FREE_SLOTS)) {
            statement.setString(1, clients.user());
            statement.setString(2, clients.name());
            try (ResultSet row = statement.executeQuery()) {
                return row.next()
                        ? new Headroom(slots(row, 1), slots(row, 2), slots(row, 3))
                        : new Headroom(null, null, null);
            }
        }
    }

    /** Why the sampler must go, if so many more connections are to come for this many clients. */
    Optional<String> shortOf(int connections, int clients) {
        String noSlot = " leaves no slot beside the benchmark's " + Figures.count(clients, "client");
        if (server != null && server < connections) {
            return Optional.of("max_connections, less the reserved ones," + noSlot);
        }
        if (role != null && role < connections) {
            return Optional.of("the role's CONNECTION LIMIT" + noSlot + ANOTHER_WAY_IN);
        }
        return database != null && database < connections
                ? Optional.of("the database's CONNECTION LIMIT" + noSlot + ANOTHER_WAY_IN)
                : Optional.empty();
    }

    /** What is at risk, if there is no telling how many connections are to come. */
    Optional<String> limited() {
        return role == null && database == null
                ? Optional.empty()
                : Optional.of("the " + (role != null ? "role" : "database")
                        + " has a CONNECTION LIMIT, and there is no telling how much of it the benchmark needs;"
                        + " let --db name another role and database");
    }

    private static @Nullable Integer slots(ResultSet row, int column) throws SQLException {
        int slots = row.getInt(column);
        return row.wasNull() ? null : slots;
    }
}
