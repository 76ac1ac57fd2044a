package dev.pgtremor.sweep.running;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Step;
import dev.pgtremor.sweep.plan.Variant;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A server that the user starts and stops. Only the plan's own steps and pgbench change anything in it. Variants may share
 * a database, so each is set up when its turn comes.
 */
final class UsersServer implements ServerUnderTest {
    /** Enough for most crash recoveries. After it the sweep stops, and can be resumed. */
    private static final Duration TIME_TO_COME_BACK = Duration.ofSeconds(60);

    private final Variant variant;
    private final Variant.Existing server;
    private final Map<String, String> environment;
    private final Map<String, Integer> scales;
    private final Interruption interruption;
    private boolean setUp;

    /**
     * The server of a variant that names no installation.
     *
     * @param scales the scale at which each database was last set up, shared by all variants
     */
    UsersServer(
            Variant variant,
            Variant.Existing server,
            Host host,
            Map<String, Integer> scales,
            Interruption interruption) {
        this.variant = variant;
        this.server = server;
        this.scales = scales;
        this.interruption = interruption;
        environment = new HashMap<>(host.environment());
        // libpq would prefer these to the variables that stand for the plan's db.
        if (!server.variables().isEmpty()) {
            environment.remove("PGSERVICE");
        }
        if (server.variables().containsKey("PGHOST")) {
            environment.remove("PGHOSTADDR");
        }
        environment.putAll(server.variables());
        variant.settings()
                .forEach((name, value) -> environment.merge(
                        "PGOPTIONS",
                        "-c " + name + "=" + value.replaceAll("[\\\\\\s]", "\\\\$0"),
                        (earlier, setting) -> earlier + " " + setting));
        // Without this, pgbench would take a user's name for the database, and the steps that of a service.
        if (environment.getOrDefault("PGDATABASE", "").isEmpty()) {
            environment.put("PGDATABASE", Database.of(Map.of(), environment).name());
        }
    }

    /** For a sweep that is resumed after this variant's setup. */
    void wasSetUp(Point point) {
        dueForSetup(point);
    }

    /** Fails if the server cannot be reached, or cannot run the plan. */
    void check(Plan plan, VariantCommands commands) {
        Point point = plan.points().get(0);
        try (Connection connection = connect(point);
                Statement statement = connection.createStatement()) {
            long slots = number(statement, "select current_setting('max_connections')::int");
            if (slots < commands.mostConnections()) {
                throw Failure.badInput(variant.name() + " needs " + commands.mostConnections() + " connections, and "
                        + this + " has max_connections = " + slots);
            }
            if (commands.needsTables() && variant.hooks().all().noneMatch(Step::mayMakeTables)) {
                checkTables(statement, point.scale());
            }
        } catch (SQLException e) {
            // A hook may be what starts it.
            if (variant.hooks().all().noneMatch(Step.Shell.class::isInstance)) {
                throw unreachable(e);
            }
        }
    }

    @Override
    public boolean dueForSetup(Point point) {
        Integer scale = requireNonNullElse(point.scale(), 1);
        boolean sameScale = scale.equals(scales.put(toString(), scale));
        boolean due = !setUp || !sameScale;
        setUp = true;
        return due;
    }

    @Override
    public Map<String, String> environment(Point point) {
        return new HashMap<>(environment);
    }

    @Override
    public void awaitReady(Point point) {
        long deadline = System.nanoTime() + TIME_TO_COME_BACK.toNanos();
        while (true) {
            try (Connection connection = connect(point)) {
                return;
            } catch (SQLException e) {
                // Class 08 is the connection, 53 a lack of slots and 57 a server that is starting or stopping.
                if (!String.valueOf(e.getSQLState()).matches("(08|53|57).*") || System.nanoTime() - deadline > 0) {
                    throw unreachable(e);
                }
                interruption.pause(Duration.ofMillis(500));
            }
        }
    }

    @Override
    public boolean died() {
        return false;
    }

    @Override
    public Optional<Path> log() {
        return Optional.ofNullable(server.log());
    }

    @Override
    public String toString() {
        return Database.of(Map.of(), environment).toString();
    }

    private void checkTables(Statement statement, @Nullable Integer wanted) throws SQLException {
        if (variant.tool().equals(Variant.SYSBENCH)) {
            if (number(statement, "select count(to_regclass('sbtest1'))") == 0) {
                throw Failure.badInput(
                        this + ", the database of " + variant.name()
                                + ", has no sysbench tables; run sysbench's prepare, or let the plan make them anew with 'setup: [init]'");
            }
            return;
        }
        String remedy = "; run pgbench -i, or let the plan make them anew with 'setup: [init]'";
        if (number(statement, "select count(to_regclass('pgbench_branches'))") == 0) {
            throw Failure.badInput(this + ", the database of " + variant.name() + ", has no pgbench tables" + remedy);
        }
        long scale = number(statement, "select count(*) from pgbench_branches");
        if (wanted != null && scale != wanted) {
            throw Failure.badInput(
                    "the pgbench tables in " + this + " have scale " + scale + ", not " + wanted + remedy);
        }
    }

    private Failure unreachable(SQLException cause) {
        String message = "cannot connect to " + this + " for " + variant.name() + " (" + Failure.reason(cause) + ")";
        return Failure.reason(cause).contains("parameter \"")
                ? Failure.badInput(message + "; without 'install', only a session's settings can be set", cause)
                : Failure.unreachable(message, cause);
    }

    private static long number(Statement statement, String query) throws SQLException {
        try (ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getLong(1);
        }
    }
}
