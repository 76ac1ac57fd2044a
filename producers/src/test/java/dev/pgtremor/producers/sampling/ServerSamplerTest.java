package dev.pgtremor.producers.sampling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.programs.ToolCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Against a real server; PGTREMOR_POSTGRES_BIN chooses which. */
class ServerSamplerTest {
    private static ThrowawayServer server;

    private final List<String> warnings = new ArrayList<>();

    @BeforeAll
    static void start() {
        String named = System.getenv("PGTREMOR_POSTGRES_BIN");
        ToolCache cache = new ToolCache(Path.of("target/tools").toAbsolutePath(), note -> {});
        server = ThrowawayServer.start(
                Installation.find(named == null ? null : Path.of(named), cache),
                List.of(
                        "max_connections=20",
                        "work_mem=9MB",
                        "archive_command=echo hunter2",
                        "autovacuum_x.key=hunter2"));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void overASocketItDescribesTheServerAndSeesWaitsAndWal() throws SQLException {
        try (ServerSampler sampler =
                        sampler(Map.of("host", server.socketFolder().toString()), 1);
                Connection other = connect()) {
            ServerInfo info = (ServerInfo) sampler.sample().get(0);
            assertThat(List.of(info.connection(), info.local())).containsExactly("socket", true);
            assertThat(info.settings()).containsEntry("work_mem", "9MB").doesNotContainKey("fsync");
            assertThat(info.toString()).doesNotContain("hunter2");

            other.createStatement().execute("create table filler as select generate_series(1, 9999)");
            assertThat(((ServerSample) sampler.sample().get(0)).values())
                    .containsKeys(
                            "commits_per_s",
                            "blocks_hit_per_s",
                            "checkpoints_timed",
                            "checkpoint_running",
                            "autovacuum_workers",
                            "connections")
                    .hasEntrySatisfying(
                            "wal_bytes_per_s", rate -> assertThat(rate).isPositive());

            Statement sleeping = other.createStatement();
            CompletableFuture.runAsync(() -> assertThatThrownBy(() -> sleeping.execute("select pg_sleep(60)"))
                    .isInstanceOf(SQLException.class));
            await().untilAsserted(() -> {
                sampler.glance();
                assertThat(sampler.sample())
                        .filteredOn(WaitSample.class::isInstance)
                        .map(WaitSample.class::cast)
                        .singleElement()
                        .satisfies(waits -> {
                            assertThat(waits.backends()).isEqualTo(Map.of("Timeout:PgSleep", 1.0));
                            assertThat(waits.looks()).isEqualTo(2);
                            assertThat(waits.longestMsOf("Timeout:PgSleep")).isPositive();
                        });
            });
            sleeping.cancel();
        }
        assertThat(warnings).isEmpty();
    }

    @Test
    void thePasswordMayComeFromPgpass(@TempDir Path home) throws IOException {
        Files.setPosixFilePermissions(
                Files.writeString(home.resolve(".pgpass"), "127.0.0.1:*:*:postgres:" + server.password()),
                PosixFilePermissions.fromString("rw-------"));
        Map<String, String> environment = new HashMap<>(server.environment());
        environment.remove("PGPASSWORD");
        environment.put("HOME", home.toString());

        try (ServerSampler sampler = new ServerSampler(Database.of(Map.of(), environment), 1, warnings::add)) {
            assertThat((ServerInfo) sampler.sample().get(0))
                    .extracting(ServerInfo::connection, ServerInfo::local)
                    .containsExactly("tcp", true);
        }
    }

    @Test
    void aLostConnectionIsOneWarningAndIsMadeAgain() throws SQLException {
        try (ServerSampler sampler = sampler(Map.of(), 1);
                Connection other = connect()) {
            for (int round = 0; round < 2; round++) {
                await().until(() -> !sampler.sample().isEmpty());
                other.createStatement()
                        .execute(
                                "select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'pgtremor'");
                await().until(() -> sampler.sample().isEmpty());
            }
        }
        assertThat(warnings)
                .singleElement()
                .asString()
                .contains("cannot sample")
                .doesNotContain(server.password());
    }

    @Test
    void itGivesWayWhenTheClientsNeedEverySlot() {
        ServerSampler sampler = sampler(Map.of(), 20);
        sampler.sample();

        assertThat(sampler.sample()).isEmpty();
        assertThat(warnings).singleElement().asString().contains("max_connections");
    }

    @Test
    void withoutThePrivilegeOthersAreUnknownAndNotIdle() throws SQLException {
        try (Connection other = connect();
                ServerSampler sampler = sampler(
                        Map.of("user", "plain", "host", server.socketFolder().toString()), 1)) {
            other.createStatement().execute("create role plain login");
            List<Payload> samples = sampler.sample();

            assertThat(samples).noneMatch(WaitSample.class::isInstance);
            assertThat(((ServerSample) samples.get(1)).values())
                    .containsKey("connections")
                    .doesNotContainKeys("active", "autovacuum_workers");
        }
        assertThat(warnings).singleElement().asString().contains("pg_monitor");
    }

    @Test
    void eachRevokedViewIsOneWarningAndTheOthersAreStillSampledAfterAReconnection() throws SQLException {
        try (Connection owner = connect();
                Statement statement = owner.createStatement()) {
            statement.execute("create database guarded");
            statement.execute("create role watcher login in role pg_monitor");
        }
        try (Connection owner = Database.of(Map.of("dbname", "guarded"), server.environment())
                        .connect("test");
                Statement statement = owner.createStatement();
                ServerSampler sampler = sampler(
                        Map.of(
                                "dbname",
                                "guarded",
                                "user",
                                "watcher",
                                "host",
                                server.socketFolder().toString()),
                        1)) {
            statement.execute("revoke select on pg_stat_bgwriter, pg_settings from public");
            assertThat(sampler.sample()).first().isInstanceOf(ServerInfo.class);
            assertThat(values(sampler))
                    .containsKeys("commits_per_s", "wal_bytes_per_s", "connections")
                    .doesNotContainKey("buffers_clean_per_s");

            statement.execute("revoke select on pg_stat_database from public");
            assertThat(values(sampler))
                    .containsKeys("wal_bytes_per_s", "connections")
                    .doesNotContainKey("commits_per_s");

            statement.execute("select pg_terminate_backend(pid) from pg_stat_activity where usename = 'watcher'");
            await().until(() -> sampler.sample().isEmpty());
            await().until(() -> !sampler.sample().isEmpty());
            assertThat(values(sampler)).containsKey("wal_bytes_per_s");
        }
        assertThat(warnings)
                .map(warning -> warning.replaceFirst("cannot sample (\\S+).*", "$1"))
                .containsExactly("pg_settings", "pg_stat_bgwriter", "pg_stat_database", "the");
    }

    @ParameterizedTest
    @CsvSource({
        "PGCHANNELBINDING, require, cannot sample",
        "PGREQUIREAUTH, gss, cannot sample",
        "PGGSSENCMODE, require, cannot sample",
        "PGREQUIRESSL, 1, cannot sample",
        "PGTARGETSESSIONATTRS, standby, no host is standby",
        "PGSSLCRL, revoked.crl, sslcrl"
    })
    void itDoesNotLogInWhereLibpqMightRefuseTheServer(String variable, String value, String warning) {
        Map<String, String> environment = new HashMap<>(server.environment());
        environment.put(variable, value);

        try (ServerSampler sampler = new ServerSampler(Database.of(Map.of(), environment), 1, warnings::add)) {
            assertThat(sampler.sample()).isEmpty();
        }
        assertThat(warnings).singleElement().asString().contains(warning);
    }

    @Test
    void ofAListOfHostsItTakesTheFirstThatAnswersAndIsWhatIsAskedFor() {
        try (ThrowawayServer readOnly = ThrowawayServer.start(
                Installation.in(Path.of(server.pgbench()).resolveSibling("")).orElseThrow(),
                List.of("default_transaction_read_only=on"))) {
            Map<String, Integer> ports = Map.of(
                    "any", readOnly.port(),
                    "read-only", readOnly.port(),
                    "prefer-standby", readOnly.port(),
                    "read-write", server.port());
            ports.forEach((target, port) -> {
                try (ServerSampler sampler = sampler(
                        Map.of(
                                "host",
                                server.socketFolder() + "," + readOnly.socketFolder() + ",127.0.0.1",
                                "port",
                                "1," + readOnly.port() + "," + server.port(),
                                "target_session_attrs",
                                target),
                        1)) {
                    assertThat(((ServerInfo) sampler.sample().get(0)).port())
                            .as(target)
                            .isEqualTo(port);
                }
            });
        }
        assertThat(warnings).isEmpty();
    }

    @Test
    void aCollectorThatThrowsFailsAlone() {
        StatCollector.View broken = new CounterView("broken", 0, version -> "select 'no number' as x");
        Database database = Database.of(Map.of(), server.environment());
        try (ServerSampler sampler = new ServerSampler(
                database, Clients.UNKNOWN, warnings::add, () -> List.of(broken, CounterView.database()))) {
            sampler.sample();

            assertThat(values(sampler)).containsKey("commits_per_s");
        }
        assertThat(warnings).singleElement().asString().startsWith("cannot sample broken");
    }

    private static Map<String, Double> values(ServerSampler sampler) {
        return ((ServerSample) sampler.sample().get(0)).values();
    }

    private ServerSampler sampler(Map<String, String> arguments, int clients) {
        return new ServerSampler(Database.of(arguments, server.environment()), clients, warnings::add);
    }

    private static Connection connect() throws SQLException {
        return Database.of(Map.of(), server.environment()).connect("test");
    }
}
