package dev.pgtremor.sweep.running;

import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.sweep.plan.Point;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** The PostgreSQL server that one variant's runs use. */
sealed interface ServerUnderTest extends AutoCloseable permits OwnServer, UsersServer {
    /** The name of our connections, which are not the benchmark's clients. */
    String APPLICATION = "pgtremor-sweep";

    /** Called once, before the sweep's first run. */
    default void prepare(StepRunner steps) {}

    /** Called before each run's steps. A server that the sweep made is started. */
    default void open() {}

    /** Whether the variant's setup must be done now, for a run at this point. */
    boolean dueForSetup(Point point);

    /** The variables that lead to the database for this point. */
    Map<String, String> environment(Point point);

    /** Waits until a server that the sweep did not start takes connections. */
    default void awaitReady(Point point) {}

    /** The postmaster of a running server that we started; else 0. */
    default long postmaster() {
        return 0;
    }

    /** A hash of the server's executable, where we start it. */
    default Optional<String> build() {
        return Optional.empty();
    }

    /** The server's executable, where we start it. */
    default Optional<Path> executable() {
        return Optional.empty();
    }

    /** Moves a stopped server of ours to a new copy of its data folder. */
    default void renewFolder(Interruption interruption) {}

    /** Whether a server that we started has ended by itself. */
    boolean died();

    Optional<Path> log();

    /** What a run is given as the server's log. */
    default Optional<Path> followedLog() {
        return log();
    }

    /** Called after each run. A server that the sweep started is stopped. */
    default void endRun() {}

    @Override
    default void close() {}

    default Connection connect(Point point) throws SQLException {
        Connection connection = Database.of(Map.of(), environment(point)).connect(APPLICATION);
        // A vacuum or a checkpoint takes as long as it takes.
        connection.setNetworkTimeout(Runnable::run, 0);
        return connection;
    }
}
