package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.sinks.influx.Influx;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StackLifeIT {
    private Product product;

    @BeforeEach
    void home(@TempDir Path home) {
        product = new Product(home);
    }

    @AfterEach
    void stop() throws IOException {
        product.down();
    }

    @Test
    void aRunWithoutAStackIsPublishedByTheNextUpAndNoProcessOutlivesTheStack() throws IOException {
        Product.Started piped = product.fed(Recordings.text("faults/select-faults.log"), "run", "-");
        assertThat(piped.succeeds().err()).containsOnlyOnce("no stack is up").contains("spike at 31-32 s: paused");
        assertThat(piped.out()).isEqualTo(Recordings.text("faults/select-faults.log"));
        assertThat(product.start("status").exitStatus()).isEqualTo(4);

        Product.Started rival = product.start("up", "--detach", "--json");
        try (Influx influx = product.up()) {
            product.awaitNoLag();
            assertThat(influx.query("SELECT tps FROM progress")).hasSize(75);
        }
        assertThat(rival.succeeds().json().get("pid").asLong())
                .isEqualTo(stackProcesses().get(0).pid());

        List<ProcessHandle> killed = stackProcesses();
        killed.get(0).destroyForcibly();
        await().atMost(Product.PATIENCE).until(() -> killed.stream().allMatch(StackLifeIT::gone));
        assertThat(product.start("status", "--json").json().get("ready").asBoolean())
                .isFalse();

        try (Influx influx = product.up()) {
            assertThat(influx.query("SELECT kind FROM findings")).hasSize(4);
        }
        List<ProcessHandle> stopped = stackProcesses();
        product.down();
        assertThat(stopped).hasSizeGreaterThan(1).allMatch(StackLifeIT::gone);
    }

    @Test
    void aBusyPortThatTheSettingsNameIsOneClearError() throws IOException {
        try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Files.writeString(product.home.resolve("config.yaml"), "influxdb_port: " + busy.getLocalPort());
            Product.Started up = product.start("up", "--detach");

            assertThat(up.exitStatus()).isEqualTo(2);
            assertThat(up.err().lines().filter(line -> !line.contains("fetching")))
                    .singleElement()
                    .asString()
                    .contains("port " + busy.getLocalPort(), "influxdb_port", "in use");
        }
    }

    @Test
    void theDemoShowsItsFindingAndStopsItsStack() throws IOException {
        Product.Started demo = product.start("demo").succeeds();

        assertThat(demo.out())
                .containsPattern("through Kafka and Flink: spike at .* paused \\d+ ms")
                .containsPattern("progress +1\\d points")
                .containsPattern("the verdict, through Kafka and Flink:\\s+\\w+.*: prepared has");
        assertThat(product.start("status").exitStatus()).isEqualTo(4);
        assertThat(demo.out()).contains("page:   http://127.0.0.1:");
        assertThat(product.home.resolve("demo.html")).content().contains("demo-lock", "prepared");
        assertThat(product.start("runs").succeeds().out()).contains("demo-lock", "complete");
    }

    private List<ProcessHandle> stackProcesses() throws IOException {
        ProcessHandle stack = ProcessHandle.of(product.start("status", "--json")
                        .succeeds()
                        .json()
                        .get("pid")
                        .asLong())
                .orElseThrow();
        return Stream.concat(Stream.of(stack), stack.descendants()).toList();
    }

    /** One that nobody has collected yet has no command. */
    private static boolean gone(ProcessHandle process) {
        return process.info().command().isEmpty();
    }
}
