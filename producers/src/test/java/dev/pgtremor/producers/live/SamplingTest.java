package dev.pgtremor.producers.live;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.ServerLog;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.programs.ToolCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Records a real pgbench against a real server; PGTREMOR_POSTGRES_BIN chooses which. */
class SamplingTest {
    private static final ToolCache TOOLS = new ToolCache(Path.of("target/tools").toAbsolutePath(), note -> {});
    private static ThrowawayServer server;
    private static Connection owner;

    @TempDir
    Path home;

    private final List<String> notes = new CopyOnWriteArrayList<>();
    private final List<Event> events = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>(server.environment());
    private @Nullable Path log;

    @BeforeAll
    static void start() throws SQLException {
        String named = System.getenv("PGTREMOR_POSTGRES_BIN");
        server = ThrowawayServer.start(
                Installation.find(named == null ? null : Path.of(named), TOOLS),
                List.of("max_connections=12", "log_checkpoints=on", "fsync=off"));
        owner = Database.of(Map.of(), server.environment()).connect("test");
        for (String role : List.of("free", "limited connection limit 4")) {
            sql("create role " + role + " login in role pg_monitor password '" + server.password() + "'");
        }
        sql("create database narrow connection limit 4");
    }

    @AfterAll
    static void stop() throws SQLException {
        owner.close();
        server.close();
    }

    @BeforeEach
    void awaitAnEmptyServer() throws IOException {
        Files.writeString(home.resolve("script.sql"), "select pg_sleep(0.01)");
        await().pollInterval(Duration.ofMillis(10))
                .until(() ->
                        number("select count(*) from pg_stat_activity where backend_type = 'client backend'") == 1);
    }

    /** The test itself holds one of the server's 12 slots, and 3 are the superusers'. */
    @ParameterizedTest
    @CsvSource({
        "-c 4 -U limited postgres, , the role's CONNECTION LIMIT",
        "-c 4 -U free narrow, , the database's CONNECTION LIMIT",
        "-c 4 -U free narrow, user=postgres dbname=narrow, the database's CONNECTION LIMIT",
        "-c 8 -U free postgres, user=postgres, max_connections",
        "-c 2 -C -U limited postgres, , the role's CONNECTION LIMIT"
    })
    void itGivesWayToClientsThatNeedTheLastSlot(String arguments, @Nullable String database, String limit) {
        RunResult run = record(database, pgbench("-t 3 " + arguments));

        assertThat(run.status()).isEqualTo(RunStatus.COMPLETE);
        assertThat(notes).singleElement().asString().contains("not sampled", limit);
        assertThat(events).noneMatch(event -> event.data() instanceof ServerSample);
    }

    @ParameterizedTest
    @CsvSource({"-c 3 -U limited postgres, ", "-c 4 -U limited postgres, user=free dbname=postgres"})
    void itStaysWhereThereIsRoom(String arguments, @Nullable String database) {
        RunResult run = record(database, pgbench("-t 3 " + arguments));

        assertThat(run.status()).isEqualTo(RunStatus.COMPLETE);
        assertThat(notes).isEmpty();
        assertThat(events).anyMatch(event -> event.data() instanceof ServerSample);
        assertThat(run.server())
                .extracting(ServerInfo::port, ServerInfo::pooler)
                .containsExactly(server.port(), false);
        assertThat(requireNonNull(run.server()).settings()).containsKeys("data_checksums", "wal_segment_size");
    }

    @Test
    void fromAnotherDatabaseItSaysWhoseCountersItRecords() {
        RunResult run = record("user=free dbname=postgres", pgbench("-t 3 -c 4 -U limited narrow"));

        assertThat(run.status()).isEqualTo(RunStatus.COMPLETE);
        assertThat(notes).singleElement().asString().contains("database postgres and the benchmark in narrow");
    }

    @Test
    void aWayInThatWasNamedForUnknownClientsIsTakenWithAWarning() {
        environment.keySet().removeAll(List.of("PGHOST", "PGPORT", "PGDATABASE"));
        String address = "host=127.0.0.1 dbname=postgres port=" + server.port();

        record(address + " user=limited", List.of("sh", "-c", String.join(" ", pgbench("-t 3 '" + address + "'"))));

        assertThat(notes).singleElement().asString().contains("takes a connection", "CONNECTION LIMIT");
        assertThat(events).anyMatch(event -> event.data() instanceof ServerSample);
    }

    @Test
    void whileTransactionsCompleteElsewhereItSaysThatItSeesNoneOfTheirBackends() throws IOException {
        Path elsewhere = Files.writeString(home.resolve("pgbench"), """
                #!/bin/sh
                for s in 1 2; do sleep 0.5; echo "progress: $s.0 s, 100.0 tps, lat 1.000 ms stddev 0.100" >&2; done
                """);
        assertThat(elsewhere.toFile().setExecutable(true)).isTrue();

        record(null, List.of(elsewhere.toString(), "-T", "2"));

        assertThat(notes).singleElement().asString().contains("none of the benchmark's backends", ":" + server.port());
    }

    @Test
    void aScriptMayNeedTheWholeOfALimit() {
        environment.put("PGUSER", "limited");

        assertThat(record(null, List.of("sh", "-c", String.join(" ", pgbench("-t 3 -c 4"))))
                        .status())
                .isEqualTo(RunStatus.COMPLETE);
        assertThat(notes).singleElement().asString().contains("CONNECTION LIMIT");
    }

    @Test
    void itLeavesTheReservedConnectionsAlone() throws SQLException {
        assumeTrue(number("show server_version_num") >= 160000, "reserved_connections came with PostgreSQL 16");
        try (ThrowawayServer reserving = ThrowawayServer.start(
                        Installation.in(Path.of(server.pgbench()).resolveSibling(""))
                                .orElseThrow(),
                        List.of("max_connections=10", "reserved_connections=2"));
                Connection connection =
                        Database.of(Map.of(), reserving.environment()).connect("test");
                Statement statement = connection.createStatement()) {
            statement.execute("create role free login password '" + reserving.password() + "'");
            environment.putAll(reserving.environment());

            assertThat(record(null, pgbench("-t 3 -c 4 -U free")).status()).isEqualTo(RunStatus.COMPLETE);
        }
        assertThat(notes).singleElement().asString().contains("max_connections");
    }

    @Test
    void behindAPoolerTheClientsGoFirstAndTheServerItselfCanBeNamed() throws IOException {
        try (PgBouncer pooler = new PgBouncer(TOOLS, home, server, "pool_mode = session\ndefault_pool_size = 2")) {
            environment.put("PGPORT", String.valueOf(pooler.port));

            RunResult through = record(null, pgbench("-t 3 -c 2"));
            assertThat(through.status()).isEqualTo(RunStatus.COMPLETE);
            assertThat(through.server())
                    .extracting(ServerInfo::port, ServerInfo::pooler)
                    .containsExactly(pooler.port, true);
            assertThat(notes).singleElement().asString().contains("pooler", "--db");

            RunResult beside = record("port=" + server.port(), pgbench("-t 3 -c 2"));
            assertThat(beside.server())
                    .extracting(ServerInfo::port, ServerInfo::pooler)
                    .containsExactly(server.port(), true);
            assertThat(notes).hasSize(1);
        }
    }

    @Test
    void itSamplesThroughAPoolOfTransactions() throws IOException {
        String settings = "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1";
        try (PgBouncer pooler = new PgBouncer(TOOLS, home, server, settings)) {
            environment.put("PGPORT", String.valueOf(pooler.port));

            assertThat(record(null, pgbench("-T 3 -c 20")).status()).isEqualTo(RunStatus.COMPLETE);
        }
        assertThat(notes).singleElement().asString().contains("goes through a pooler");
        assertThat(events).anyMatch(event -> event.data() instanceof ServerSample);
    }

    @Test
    void whatTheServerLogsUpToTheLastMomentIsInTheRun() throws IOException {
        Files.writeString(home.resolve("script.sql"), "checkpoint;\nselect 'private'::int");
        log = server.socketFolder().resolve("server.log");

        record(null, pgbench("-t 1"));

        assertThat(events)
                .filteredOn(event -> event.source().equals(Event.SERVER_LOG))
                .allMatch(event -> event.timeMs() >= events.get(0).timeMs())
                .map(event -> ((ServerLog) event.data()).message().replaceFirst("(starting|complete).*", "$1"))
                .containsExactly(
                        "checkpoint starting", "checkpoint complete", "invalid input syntax for type integer: ?");
        assertThat(events).last().extracting(Event::data).isInstanceOf(RunEnd.class);
    }

    private List<String> pgbench(String arguments) {
        List<String> words = new ArrayList<>(
                List.of(server.pgbench(), "-n", "-f", home.resolve("script.sql").toString()));
        words.addAll(List.of(arguments.split(" ")));
        return words;
    }

    private RunResult record(@Nullable String database, List<String> words) {
        Terminal terminal = Terminal.notesOnly(note -> {
            if (!note.contains("no stack is up")) {
                notes.add(note);
            }
        });
        return new Recorder(new ArchiveStore(home), Optional::empty, terminal, Clock.systemUTC())
                .record(
                        new Benchmark(words, environment),
                        new RunOptions(Labels.NONE, database, Duration.ofMillis(200), 75, log, false),
                        new Recorder.Observer() {
                            @Override
                            public void event(Event event) {
                                events.add(event);
                            }
                        })
                .reports()
                .get(0)
                .result();
    }

    private static void sql(String text) throws SQLException {
        try (Statement statement = owner.createStatement()) {
            statement.execute(text);
        }
    }

    private static int number(String query) throws SQLException {
        try (Statement statement = owner.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getInt(1);
        }
    }
}
