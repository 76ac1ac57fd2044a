package dev.pgtremor.producers.sampling;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.Usage;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.transport.Background;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Samples a PostgreSQL server over one connection, and connects again when that is lost. It gives way wherever the
 * benchmark may need that connection's slot.
 */
public final class ServerSampler implements Sampler {
    /** A server that refuses us should not have to fork a backend for us every second. */
    private static final Duration RETRY = Duration.ofSeconds(3);
    /** A backend holds its slot for a moment after its client has gone, and the benchmark starts next. */
    private static final Duration TIME_TO_FREE_A_SLOT = Duration.ofMillis(100);

    private static final String NAME_THE_SERVER = "; let --db name the server itself";

    private final Clients clients;
    private final Consumer<String> warnings;
    private final Supplier<List<StatCollector.View>> collectors;
    private final Isolation isolation;
    /** Whether we take the benchmark's own way to the server. */
    private final boolean sameWay;

    private @Nullable Subject subject;
    private volatile @Nullable WorkMeter work;
    private Database database;
    private volatile @Nullable ServerSession session;
    private @Nullable Boolean pooler;
    private long nextTryNanos = System.nanoTime();
    private boolean warned;
    private boolean tried;
    private boolean connectedOnce;
    private volatile boolean closed;

    /** Makes one for a benchmark that is about to open so many connections to the same database; 0 if that is unknown. */
    public ServerSampler(Database database, int clients, Consumer<String> warnings) {
        this(
                database,
                clients == 0 ? Clients.UNKNOWN : new Clients(clients, false, database, () -> true),
                Subject.elsewhere(false),
                warnings);
    }

    /** The host's sampler must have the same subject. */
    public ServerSampler(Database database, Clients clients, Subject subject, Consumer<String> warnings) {
        this(database, clients, warnings, () -> StatCollector.all(StatCollector.View.class, subject));
        this.subject = subject;
    }

    ServerSampler(
            Database database,
            Clients clients,
            Consumer<String> warnings,
            Supplier<List<StatCollector.View>> collectors) {
        this.collectors = collectors;
        isolation = new Isolation(warnings);
        this.database = database;
        this.clients = clients;
        this.warnings = warnings;
        sameWay = clients.database() != null && clients.database().sameAddress(database);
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
            return mayConnect() ? connect() : List.of();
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

    /**
     * The server's work since the first sample. To be called once the benchmark has exited, with all its transactions. There
     * is none unless the sampler has been connected since before the clients came.
     */
    public Optional<Usage> usage(long transactions) {
        WorkMeter begun = work;
        work = null;
        try {
            return begun == null || transactions == 0
                    ? Optional.empty()
                    : Optional.of(begun.end(transactions))
                            .filter(usage -> !usage.totals().isEmpty());
        } catch (SQLException connectionLost) {
            return Optional.empty();
        }
    }

    private void lost(SQLException cause) {
        disconnect();
        nextTryNanos = System.nanoTime() + RETRY.toNanos();
        if (!warned && !closed) {
            warnings.accept(
                    Figures.printable(
                            "cannot sample the server " + database + " (" + Failure.reason(cause)
                                    + "); the run goes on, and the sampler keeps trying. --db names another way in, and --sample off stops this."));
        }
        warned = true;
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }

    /** The first try comes before the clients. Any other waits until they are all in, so as not to race them for a slot. */
    private boolean mayConnect() {
        return !closed
                && System.nanoTime() - nextTryNanos >= 0
                && (!tried || clients.count() == 0 || clients.working().getAsBoolean());
    }

    private List<Payload> connect() throws SQLException {
        boolean beforeTheClients = !tried;
        tried = true;
        Optional<String> unlike = database.unlikeLibpq();
        if (unlike.isPresent()) {
            giveWay(unlike.get() + "; --db names another way in");
            return List.of();
        }
        if (beforeTheClients && !sameWay && clients.count() > 0 && clients.database() != null) {
            pooler = Pooler.isOnTheWayTo(clients.database());
        }
        ServerSession opened = ServerSession.open(database, collectors.get(), isolation);
        session = opened;
        if (closed) {
            disconnect();
            return List.of();
        }
        // Another host of the list would be another server than the one that the clients have.
        database = opened.database();
        if (sameWay) {
            pooler = opened.pooled();
        }
        ServerInfo info = opened.info(pooler);
        Optional<String> obstacle = obstacle(opened, beforeTheClients);
        if (obstacle.isPresent()) {
            giveWay(obstacle.get());
            return List.of(info);
        }
        if (!connectedOnce) {
            warnOfShortcomings(opened);
        }
        connectedOnce = true;
        if (opened.pooled() && beforeTheClients && clients.count() > 0) {
            // The pool's size is hidden from us, so the clients go first.
            leave();
            return List.of(info);
        }
        if (subject != null) {
            subject.serverIsLocal = info.local();
        }
        if (beforeTheClients && clients.count() > 0 && !clients.working().getAsBoolean()) {
            work = opened.beginWork(Boolean.TRUE.equals(pooler));
        }
        return Stream.concat(Stream.of(info), opened.sample().stream()).toList();
    }

    private void warnOfShortcomings(ServerSession opened) throws SQLException {
        opened.blindSpots().ifPresent(warnings);
        Database theirs = clients.database();
        if (opened.pooled()) {
            warnings.accept(
                    "the sampler goes through a pooler, so it sees nothing while the pool is busy" + NAME_THE_SERVER);
        } else if (theirs == null && clients.count() == 0) {
            opened.headroom(database)
                    .limited()
                    .map(limit -> "the sampler takes a connection, though " + limit)
                    .ifPresent(warnings);
        } else if (theirs != null
                && clients.count() > 0
                && !theirs.name().equals(database.name())
                && !Boolean.TRUE.equals(pooler)) {
            warnings.accept(
                    Figures.printable(
                            "the sampler is in the database " + database.name() + " and the benchmark in "
                                    + theirs.name()
                                    + ", so the sampled commits and blocks are not the benchmark's, and its tables cannot be named"));
        }
    }

    /** Why our connection could make the benchmark fail or wait. */
    private Optional<String> obstacle(ServerSession opened, boolean beforeTheClients) throws SQLException {
        if (opened.pooled()) {
            return clients.reconnect() || (sameWay && clients.count() == 0)
                    ? Optional.of("the sampler could take a connection of the pooler that the benchmark needs"
                            + NAME_THE_SERVER)
                    : Optional.empty();
        }
        if (clients.count() == 0 && clients.database() == null) {
            return Optional.empty();
        }
        Headroom headroom = opened.headroom(requireNonNullElse(clients.database(), database));
        if (clients.count() == 0 || Boolean.TRUE.equals(pooler)) {
            return headroom.limited();
        }
        // A client that reconnects may do so before its last backend has gone.
        int toCome = (beforeTheClients ? clients.count() : 0) + (clients.reconnect() ? clients.count() : 0);
        return toCome == 0 ? Optional.empty() : headroom.shortOf(toCome, clients.count());
    }

    private void giveWay(String reason) {
        warnings.accept("the server is not sampled, because " + reason);
        closed = true;
        leave();
    }

    private void leave() {
        disconnect();
        Background.sleep(TIME_TO_FREE_A_SLOT);
    }

    private void disconnect() {
        ServerSession current = session;
        session = null;
        work = null;
        try {
            if (current != null) {
                current.close();
            }
        } catch (SQLException alreadyBroken) {
            // The server ends its side when the socket goes.
        }
    }
}
