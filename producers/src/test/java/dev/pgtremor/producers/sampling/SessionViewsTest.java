package dev.pgtremor.producers.sampling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.programs.ToolCache;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The views that tell sessions apart and name culprits, against a real server; PGTREMOR_POSTGRES_BIN chooses which. */
class SessionViewsTest {
    private static ThrowawayServer server;

    private final List<String> warnings = new ArrayList<>();
    private final List<Connection> connections = new ArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private ServerSampler sampler;

    @BeforeAll
    static void start() throws SQLException {
        String named = System.getenv("PGTREMOR_POSTGRES_BIN");
        ToolCache cache = new ToolCache(Path.of("target/tools").toAbsolutePath(), note -> {});
        server = ThrowawayServer.start(
                Installation.find(named == null ? null : Path.of(named), cache),
                List.of("max_prepared_transactions=2", "autovacuum=off"));
        try (Connection owner = Database.of(Map.of(), server.environment()).connect("test")) {
            owner.createStatement().execute("create table \"Odd name\" as select 1 as n; create table other ()");
        }
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @AfterEach
    void endAllSessions() throws SQLException {
        sampler.close();
        Connection owner = session("test");
        await().until(() -> !owner.createStatement()
                .executeQuery("select pg_terminate_backend(pid) from pg_stat_activity"
                        + " where backend_type = 'client backend' and pid <> pg_backend_pid()")
                .next());
        for (Connection connection : connections) {
            connection.close();
        }
        threads.shutdown();
        assertThat(warnings).isEmpty();
    }

    @Test
    void aQueueIsFollowedPastTheWaitingMigrationToItsRoot() throws SQLException {
        watch(0, false);
        Connection report = session("report");
        run(report, "begin; select * from \"Odd name\"");
        send(session("migration"), "begin; lock table \"Odd name\"");
        awaitSample(sample -> sample.values().get("active") > 0);
        send(session("bench"), "select * from \"Odd name\"");

        Culprit blocker = awaitCulprit(Culprit.BLOCKER);

        assertThat(blocker)
                .isEqualTo(new Culprit(pidOf(report), "report", "postgres", "\"Odd name\"", null, null, null));
    }

    @Test
    void theHolderOfARowIsNamedWithItsStatementOnlyWhenThatIsAskedFor() throws SQLException {
        watch(0, true);
        run(session("it's"), "begin; update \"Odd name\" set n = 2");
        send(session("bench"), "update \"Odd name\" set n = 3");

        assertThat(awaitCulprit(Culprit.BLOCKER))
                .extracting(Culprit::application, Culprit::relation, Culprit::query)
                .containsExactly("it's", "\"Odd name\"", " update \"Odd name\" set n = 2");
    }

    @Test
    void theLookThatFindsAQueueNamesItsBlocker() throws SQLException {
        run(session("migration"), "begin; lock table other");
        send(session("bench"), "select * from other");
        Connection watcher = session("test");
        await().until(() -> watcher.createStatement()
                .executeQuery("select from pg_stat_activity where wait_event_type = 'Lock'"
                        + " and clock_timestamp() - query_start > '50 ms'")
                .next());

        List<Payload> first = watch(0, false);

        assertThat(first)
                .filteredOn(ServerSample.class::isInstance)
                .extracting(sample ->
                        ((ServerSample) sample).culprit(Culprit.BLOCKER).application())
                .containsExactly("migration");
    }

    @Test
    void aQueueOfTheBenchmarksOwnHasNoBlocker() throws SQLException {
        watch(0, false);
        run(session("bench"), "begin; lock table other");
        send(session("bench"), "select * from other");

        assertThat(awaitSample(sample -> sample.culprit(Culprit.OWN_BLOCKER) != null)
                        .culprit(Culprit.BLOCKER))
                .isNull();
    }

    @Test
    void otherSessionsAreKeptApartFromTheBenchmarksWaits() throws SQLException {
        watch(0, true);
        send(session("bench"), "select pg_sleep(60)");
        session("bench");
        send(session("report"), "do $$ begin loop end loop; end $$");

        ServerSample sample = awaitSample(one ->
                one.culprit(Culprit.QUERY) != null && one.culprit(Culprit.QUERY).query() != null);

        assertThat(sample.culprit(Culprit.QUERY).application()).isEqualTo("report");
        assertThat(sample.values())
                .containsAllEntriesOf(Map.of("benchmark_backends", 2.0, "benchmark_idle", 1.0, "others_working", 1.0));
        await().untilAsserted(() -> assertThat(sampler.sample())
                .filteredOn(WaitSample.class::isInstance)
                .map(WaitSample.class::cast)
                .singleElement()
                .satisfies(waits -> {
                    assertThat(waits.backends()).containsOnlyKeys("Timeout:PgSleep", WaitSample.RUNNING);
                    assertThat(waits.benchmark().backends()).containsOnlyKeys("Timeout:PgSleep");
                }));
    }

    @Test
    void aSecondProgramOfTheSameNameIsNotTheBenchmark() throws SQLException {
        watch(1, false);
        session("bench");
        awaitSample(sample -> sample.values().getOrDefault("benchmark_silent_ms", 0.0) > 1000);
        send(session("bench"), "do $$ begin loop end loop; end $$");

        assertThat(awaitSample(sample -> sample.culprit(Culprit.QUERY) != null).values())
                .containsEntry("benchmark_backends", 1.0);
    }

    @Test
    void theHorizonsHolderIsASessionAndThenItsPreparedTransaction() throws SQLException {
        watch(0, false);
        Connection holder = session("forgotten");
        run(holder, "begin; select txid_current()");
        Connection bench = session("bench");
        for (int i = 0; i < 5; i++) {
            run(bench, "select txid_current()");
        }
        run(bench, "begin isolation level repeatable read; select 1");

        ServerSample sample = awaitSample(one -> one.culprit(Culprit.XMIN) != null);
        assertThat(sample.culprit(Culprit.XMIN).who()).isEqualTo("pid " + pidOf(holder) + " (forgotten)");
        assertThat(sample.values()).containsEntry("xmin_age", 6.0).containsEntry("standbys", 0.0);

        run(holder, "prepare transaction 'x'");
        assertThat(awaitCulprit(Culprit.XMIN).who()).isEqualTo("prepared transaction x");
        run(holder, "rollback prepared 'x'");
    }

    private List<Payload> watch(int clients, boolean queryText) {
        Subject subject = Subject.command(OptionalLong::empty, "bench", clients, queryText);
        sampler = new ServerSampler(
                Database.of(Map.of(), server.environment()),
                Clients.UNKNOWN,
                warnings::add,
                () -> StatCollector.all(StatCollector.View.class, subject));
        return sampler.sample();
    }

    private Culprit awaitCulprit(String role) {
        return awaitSample(sample -> sample.culprit(role) != null).culprit(role);
    }

    private ServerSample awaitSample(Predicate<ServerSample> wanted) {
        return await().pollInterval(Duration.ofMillis(20))
                .until(
                        () -> {
                            sampler.glance();
                            return (ServerSample) sampler.sample().get(0);
                        },
                        sample -> sample.values().containsKey("connections") && wanted.test(sample));
    }

    private Connection session(String application) throws SQLException {
        Connection connection = Database.of(Map.of(), server.environment()).connect(application);
        connections.add(connection);
        return connection;
    }

    private static long pidOf(Connection connection) throws SQLException {
        return connection.unwrap(org.postgresql.PGConnection.class).getBackendPID();
    }

    private static void run(Connection connection, String sql) throws SQLException {
        connection.createStatement().execute(sql);
    }

    /** The statement is still running when the test ends its session. */
    private void send(Connection connection, String sql) {
        threads.submit(() -> connection.createStatement().execute(sql));
    }
}
