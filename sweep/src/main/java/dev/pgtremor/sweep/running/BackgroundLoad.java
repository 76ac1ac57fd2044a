package dev.pgtremor.sweep.running;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.programs.Waiting;
import dev.pgtremor.sweep.plan.Point;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Connections that stand beside a run. An idle one runs one query at its start, and a mostly idle one another each second. */
final class BackgroundLoad implements AutoCloseable {
    private static final int TICKS_A_SECOND = 50;

    /** Backends end a moment after their clients, and the next run must find their slots free. */
    private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(30);

    /** Starting a backend is some milliseconds of the server's CPU, so several are started at once. */
    private static final int OPENERS = Math.min(8, 2 * Runtime.getRuntime().availableProcessors());

    private final String name = "pgtremor-background-"
            + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
    private final ServerUnderTest server;
    private final Point point;
    private final Queue<Connection> connections = new ConcurrentLinkedQueue<>();
    private Disposable querying = Disposables.disposed();
    private volatile BooleanSupplier mayQuery = () -> true;
    private volatile @Nullable Throwable queryingError;

    BackgroundLoad(ServerUnderTest server, Point point) {
        this.server = server;
        this.point = point;
    }

    /** Fails unless the server itself counts them all. */
    void connect(Interruption interruption) {
        if (point.backgroundConnections() == 0) {
            return;
        }
        Database database = Database.of(Map.of(), server.environment(point));
        AtomicReference<SQLException> refusal = new AtomicReference<>();
        // Nothing is cancelled, so no connection can arrive after they have all been closed.
        Flux.range(0, point.backgroundConnections())
                .takeWhile(number -> refusal.get() == null && !interruption.happened())
                .flatMap(
                        number -> Mono.fromRunnable(() -> open(database, refusal))
                                .subscribeOn(Schedulers.boundedElastic()),
                        OPENERS)
                .blockLast();
        interruption.check();
        SQLException e = refusal.get();
        if (e != null) {
            throw Failure.unreachable(
                    "only " + connections.size() + " of " + point.backgroundConnections()
                            + " background connections could be opened (" + Failure.reason(e)
                            + "); see max_connections, and ulimit -n and -u",
                    e);
        }
        shortfall().ifPresent(problem -> {
            throw Failure.unreachable(problem);
        });
        if (point.mostlyIdleConnections() > 0) {
            List<Connection> busy =
                    connections.stream().limit(point.mostlyIdleConnections()).toList();
            // A dropped tick only delays the turn of its connections.
            querying = Flux.interval(Duration.ofMillis(1000 / TICKS_A_SECOND))
                    .onBackpressureDrop()
                    .filter(tick -> mayQuery.getAsBoolean())
                    .index()
                    .publishOn(Schedulers.boundedElastic(), 1)
                    .subscribe(
                            tick -> queryShare(busy, (int) (tick.getT1() % TICKS_A_SECOND)),
                            error -> queryingError = error);
        }
    }

    /** The mostly idle connections' second then passes only while this holds. */
    void queryOnlyWhile(BooleanSupplier condition) {
        mayQuery = condition;
    }

    /** What is wrong, if the server does not have all of the connections now, or their queries have stopped. */
    Optional<String> shortfall() {
        Throwable error = queryingError;
        if (error != null) {
            return Optional.of("the background connections stopped querying: " + Failure.reason(error));
        }
        if (connections.isEmpty()) {
            return Optional.empty();
        }
        try {
            int seen = onServer();
            return seen == point.backgroundConnections()
                    ? Optional.empty()
                    : Optional.of("the server has " + seen + " of the " + point.backgroundConnections()
                            + " background connections");
        } catch (SQLException e) {
            return Optional.of("the background connections cannot be counted: " + Failure.reason(e));
        }
    }

    @Override
    public void close() {
        querying.dispose();
        for (Connection connection : connections) {
            try {
                connection.close();
            } catch (SQLException alreadyBroken) {
                // The server ends its side when the socket goes.
            }
        }
        if (!connections.isEmpty()) {
            Waiting.until(TIME_TO_LEAVE, this::gone);
        }
    }

    private void open(Database database, AtomicReference<SQLException> refusal) {
        try {
            Connection connection = database.connect(name);
            connections.add(connection);
            query(connection);
        } catch (SQLException e) {
            refusal.compareAndSet(null, e);
        }
    }

    private boolean gone() {
        try {
            return onServer() == 0;
        } catch (SQLException noServer) {
            return true;
        }
    }

    private int onServer() throws SQLException {
        try (Connection connection = server.connect(point);
                PreparedStatement count = connection.prepareStatement(
                        "select count(*) from pg_stat_activity where application_name = ?")) {
            count.setString(1, name);
            try (ResultSet row = count.executeQuery()) {
                row.next();
                return row.getInt(1);
            }
        }
    }

    private static void queryShare(List<Connection> busy, int share) {
        for (int i = share; i < busy.size(); i += TICKS_A_SECOND) {
            try {
                query(busy.get(i));
            } catch (SQLException lost) {
                // The count at the end of the run shows it.
            }
        }
    }

    private static void query(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("select 1");
        }
    }
}
