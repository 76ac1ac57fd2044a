package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.infra.Influxd;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.Tethered;
import dev.pgtremor.programs.ToolCache;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.testbed.InfluxProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Compose service influxdb-users as a plain process, against a real influxd that has no user yet. */
class ComposeUsersTest {
    private static final String ADMIN = "an admin's \"pass\" word";
    private static final String WRITE = "a\\b\\' $(x) & y=z+%20:";
    private static final String READ = "'; DROP USER pgtremor; -- \\";

    private InfluxProcess server;
    private Tethered influxd;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        Settings settings = new Settings(System.getenv());
        server = new InfluxProcess(
                Influxd.find(settings.influxd(), new ToolCache(settings.toolCache(), note -> {})), folder);
        influxd = server.start();
    }

    @AfterEach
    void stop() {
        influxd.close();
    }

    @Test
    void passwordsMayHoldAnyCharacterAndEachUserGetsOnlyItsRight() throws IOException {
        assertThat(makeUsers(ADMIN, WRITE, READ)).isEqualTo(new Programs.Outcome(0, ""));

        try (Influx writer = login("pgtremor", WRITE);
                Influx reader = login("grafana", READ)) {
            writer.requireWritable();
            assertThat(reader.query("SELECT * FROM runs")).isEmpty();
            assertThatThrownBy(reader::requireWritable).hasMessageContaining("403");
            assertThatThrownBy(() -> writer.query("SELECT * FROM runs")).hasMessageContaining("403");
        }
    }

    @Test
    void aLaterStartNeedsTheAdministratorOnlyToChangeAPassword() throws IOException {
        assertThat(makeUsers("first", "w", "r").exitStatus()).isZero();

        assertThat(makeUsers("forgotten", "w", "r").exitStatus()).isZero();
        Programs.Outcome refused = makeUsers("forgotten", "changed", "r");
        assertThat(refused.exitStatus()).isEqualTo(1);
        assertThat(refused.output()).contains("INFLUXDB_ADMIN_PASSWORD").doesNotContain("forgotten", "changed");
        assertThat(makeUsers("first", "changed", "r").exitStatus()).isZero();
        try (Influx writer = login("pgtremor", "changed")) {
            writer.requireWritable();
        }
    }

    private Influx login(String user, String password) {
        return new Influx(server.url(), new Influx.Login(user, password));
    }

    private Programs.Outcome makeUsers(String admin, String write, String read) throws IOException {
        return Programs.run(ComposeFile.script(
                "influxdb-users",
                "/entrypoint",
                Map.of(
                        "INFLUXDB_URL", server.url(),
                        "INFLUXDB_ADMIN_PASSWORD", admin,
                        "INFLUXDB_WRITE_USER_PASSWORD", write,
                        "INFLUXDB_READ_USER_PASSWORD", read)));
    }
}
