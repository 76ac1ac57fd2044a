package dev.pgtremor.sweep.running;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.postgres.ThrowawayCluster;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Step;
import dev.pgtremor.sweep.plan.Variant;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A cluster that we made of a variant's installation. Its server is started afresh for each run. */
final class OwnServer implements ServerUnderTest {
    /** PostgreSQL's default, and what the sampler, the steps and the superuser's reserve take of it. */
    private static final int USUAL_CONNECTIONS = 100;

    static final int SPARE_CONNECTIONS = 10;

    /** The server logs all that can explain a finding, unless the variant's settings say otherwise. */
    private static final Map<String, String> LOGGING = Map.of(
            "log_checkpoints", "on", "log_autovacuum_min_duration", "0", "log_lock_waits", "on", "log_temp_files", "0");

    private final Plan plan;
    private final Variant variant;
    private final Variant.Installed server;
    private final Installation installation;
    private final List<String> settings;
    private final String build;
    private @Nullable ThrowawayCluster cluster;

    /** {@code connections} is the most that any variant needs, because all must have the same max_connections. */
    OwnServer(Plan plan, Variant variant, Variant.Installed server, Installation installation, int connections) {
        this.plan = plan;
        this.variant = variant;
        this.server = server;
        this.installation = installation;
        build = installation.build();
        Map<String, String> all = new TreeMap<>(Map.of(
                "max_connections",
                String.valueOf(Math.max(USUAL_CONNECTIONS, connections + SPARE_CONNECTIONS)),
                // A crash must not heal unseen in the warm-up.
                "restart_after_crash",
                "off"));
        all.putAll(LOGGING);
        all.putAll(variant.settings());
        settings = all.entrySet().stream()
                .map(setting -> setting.getKey() + "=" + setting.getValue())
                .toList();
    }

    /** Each scale gets a database of its own, so that points can come in any order without new tables each time. */
    @Override
    public void prepare(StepRunner steps) {
        try {
            cluster = new ThrowawayCluster(installation, server.dataParent());
            open();
        } catch (Failure e) {
            String message = variant.name() + ": " + e.getMessage();
            throw message.contains("parameter \"") ? Failure.badInput(message, e) : Failure.unreachable(message, e);
        }
        Set<String> made = new HashSet<>();
        for (Point point : plan.points()) {
            if (made.add(database(point))) {
                create(database(point));
                // A Lua script of the user's need not be able to make tables.
                boolean hasTables = variant.tool().equals(Variant.PGBENCH)
                        || steps.commands().needsTables();
                if (hasTables && !variant.hooks().setup().contains(Step.BuiltIn.INIT)) {
                    steps.run("setup", List.of(Step.BuiltIn.INIT), point, 0);
                }
                steps.run("setup", variant.hooks().setup(), point, 0);
            }
        }
        endRun();
    }

    @Override
    public void open() {
        cluster().start(settings, server.wrapper());
    }

    @Override
    public boolean dueForSetup(Point point) {
        return false;
    }

    @Override
    public Map<String, String> environment(Point point) {
        Map<String, String> environment = cluster().environment();
        Optional.ofNullable(cluster().socketFolder()).ifPresent(folder -> environment.put("PGHOST", folder.toString()));
        environment.put("PGDATABASE", database(point));
        environment.put("PGDATA", cluster().dataFolder().toString());
        cluster().postmaster().ifPresent(pid -> environment.put("PGTREMOR_SERVER_PID", String.valueOf(pid)));
        environment.merge("PATH", installation.bin().toString(), (usual, bin) -> bin + File.pathSeparator + usual);
        return environment;
    }

    @Override
    public long postmaster() {
        return cluster().postmaster().orElse(0);
    }

    @Override
    public Optional<String> build() {
        return Optional.of(build);
    }

    @Override
    public Optional<Path> executable() {
        return Optional.of(installation.program("postgres"));
    }

    @Override
    public void renewFolder(Interruption interruption) {
        cluster().renewDataFolder(interruption::happened);
    }

    /** The postmaster first sees its children out, so it ends a moment after their clients have noticed. */
    @Override
    public boolean died() {
        return !cluster().running()
                || Programs.endOf(cluster().log()).contains("terminating any other active server processes");
    }

    @Override
    public Optional<Path> log() {
        return Optional.of(cluster().log());
    }

    /** A variant's settings may have switched the logging collector on. */
    @Override
    public Optional<Path> followedLog() {
        Path data = cluster().dataFolder();
        return Files.exists(data.resolve("current_logfiles")) ? Optional.of(data) : log();
    }

    @Override
    public void endRun() {
        cluster().stop();
    }

    @Override
    public void close() {
        if (cluster != null) {
            cluster.close();
        }
    }

    private void create(String database) {
        try (Connection connection =
                        Database.of(Map.of(), cluster().environment()).connect(APPLICATION);
                Statement statement = connection.createStatement()) {
            connection.setNetworkTimeout(Runnable::run, 0);
            statement.execute("create database " + database);
        } catch (SQLException e) {
            throw Failure.unreachable("cannot make a database for " + variant.name() + ": " + Failure.reason(e), e);
        }
    }

    private ThrowawayCluster cluster() {
        return requireNonNull(cluster);
    }

    private static String database(Point point) {
        return "scale_" + requireNonNullElse(point.scale(), 1);
    }
}
