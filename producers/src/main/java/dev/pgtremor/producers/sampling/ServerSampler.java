package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.producers.libpq.Database;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Samples a PostgreSQL server over one connection, and connects again when that is lost. */
public final class ServerSampler implements Sampler {
    /** A server that refuses us should not have to fork a backend for us every second. */
    private static final Duration RETRY = Duration.ofSeconds(3);

    private final Database database;
    private final int clients;
    private final Consumer<String> warnings;
    private final Supplier<List<StatCollector.View>> collectors;
    private final Isolation isolation;
    private volatile @Nullable ServerSession session;
    private long nextTryNanos = System.nanoTime();
    private boolean warned;
    private boolean firstTry = true;
    private volatile boolean closed;

    /** Makes one for a benchmark that is about to open so many connections. It gives way if they need its slot. */
    public ServerSampler(Database database, int clients, Consumer<String> warnings) {
        this(database, clients, warnings, () -> StatCollector.all(StatCollector.View.class));
    }

    ServerSampler(
            Database database, int clients, Consumer<String> warnings, Supplier<List<StatCollector.View>> collectors) {
        this.collectors = collectors;
        isolation = new Isolation(warnings);
        this.database = database;
        this.clients = clients;
        this.warnings = warnings;
    }

    @Override
    public String source() {
        return Event.SERVER;
    }

    @Override
    public List<Payload> sample() {
        ServerSession current = session;
        try {
            if (current != null) {
                return current.sample();
            }
            return closed || System.nanoTime() - nextTryNanos < 0 ? List.of() : connect();
        } catch (SQLException e) {
            lost(e);
            return List.of();
        }
    }

    @Override
    public void glance() {
        ServerSession current = session;
        try {
            if (current != null) {
                current.poll(true);
            }
        } catch (SQLException e) {
            lost(e);
        }
    }

    private void lost(SQLException cause) {
        disconnect();
        nextTryNanos = System.nanoTime() + RETRY.toNanos();
        if (!warned && !closed) {
            warnings.accept(
                    "cannot sample the server " + database + " (" + Failure.reason(cause)
                            + "); the run goes on, and the sampler keeps trying. --db names another way in, and --sample off stops this.");
        }
        warned = true;
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }

    private List<Payload> connect() throws SQLException {
        boolean beforeTheClients = firstTry;
        firstTry = false;
        ServerSession opened = ServerSession.open(database, collectors.get(), isolation);
        session = opened;
        if (beforeTheClients && opened.freeSlots() < clients) {
            warnings.accept("the server is not sampled, because max_connections leaves no slot beside the benchmark's "
                    + Figures.count(clients, "client"));
            close();
            return List.of(opened.info());
        }
        if (beforeTheClients && !opened.seesAll()) {
            warnings.accept(
                    "the sampler sees only its own role's sessions, and neither autovacuum nor the checkpointer, so it cannot blame those; GRANT pg_monitor to that role to see them");
        }
        return Stream.concat(Stream.of(opened.info()), opened.sample().stream()).toList();
    }

    private void disconnect() {
        ServerSession current = session;
        session = null;
        try {
            if (current != null) {
                current.close();
            }
        } catch (SQLException alreadyBroken) {
            // The server ends its side when the socket goes.
        }
    }
}
