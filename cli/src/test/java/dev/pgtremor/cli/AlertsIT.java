package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.Tethered;
import dev.pgtremor.programs.ToolCache;
import dev.pgtremor.sinks.alerts.Mailbox;
import dev.pgtremor.sinks.influx.Influx;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real runs of two variants, through the real stack, to a webhook and a real Alertmanager. */
class AlertsIT {
    @Test
    void aRegressionArrivesExactlyOnceAndIsResolvedWhenItsRunsAreExcluded(@TempDir Path home) throws Exception {
        int managerPort = Ports.anyFree();
        int latePort = Ports.anyFree();
        try (ThrowawayServer server = Product.postgres();
                Mailbox webhook = new Mailbox(0);
                Tethered manager = alertmanager(home, managerPort)) {
            Product product = new Product(home).on(server);
            Files.writeString(
                    home.resolve("config.yaml"), """
                    alerts:
                      - {type: webhook, name: late, url: "%s", kinds: regression}
                      - {type: webhook, url: "%s", kinds: [regression], experiments: [sleep]}
                      - {type: alertmanager, url: "http://127.0.0.1:%d", kinds: [regression]}
                    """.formatted(Mailbox.url(latePort), webhook.url(), managerPort));
            Files.writeString(home.resolve("nap.sql"), "select pg_sleep(:ms / 1000.0)");
            try (Influx influx = product.up()) {
                runBothVariants(product, server);
                assertStoredVerdictIsCompares(product, influx);
                await().atMost(Product.PATIENCE)
                        .until(() ->
                                !webhook.taken.isEmpty() && active(managerPort).contains("pgtremor_regression"));
                assertThat(webhook.taken.get(0).get("text").asText())
                        .contains("sleep/long", "less tps", "99% interval");

                product.down();
                product.up().close();
                try (Mailbox late = new Mailbox(latePort)) {
                    await().atMost(Product.PATIENCE).until(() -> late.alerts().equals(List.of("firing regression")));
                }
                for (String run :
                        product
                                .start("analyze", "sleep/long", "--json")
                                .json()
                                .get("runs")
                                .findParents("status")
                                .stream()
                                .map(entry -> entry.get("id").asText())
                                .toList()) {
                    product.start("runs", "exclude", run).succeeds();
                }
                await().atMost(Product.PATIENCE)
                        .until(() ->
                                webhook.taken.size() > 1 && !active(managerPort).contains("pgtremor_regression"));
                assertThat(webhook.alerts()).containsExactly("firing regression", "resolved regression");

                Product.Started trial = product.start("alerts", "test");
                assertThat(trial.exitStatus()).isEqualTo(4);
                assertThat(trial.out()).contains("late: failed", "webhook: delivered", "alertmanager: delivered");
                assertThat(trial.out()
                                + Files.readString(home.resolve("stack/stack.log"))
                                + Files.readString(home.resolve("stack/stack.log.1")))
                        .doesNotContain("s3cr3t");
            } finally {
                product.down();
            }
        }
    }

    private static void runBothVariants(Product product, ThrowawayServer server) throws IOException {
        for (int i = 0; i < 10; i++) {
            product.start(
                            "run",
                            "--experiment",
                            "sleep",
                            "--variant",
                            i % 2 == 0 ? "short" : "long",
                            "--",
                            server.pgbench(),
                            "-n",
                            "-f",
                            "nap.sql",
                            "-D",
                            i % 2 == 0 ? "ms=10" : "ms=40",
                            "-T",
                            "1")
                    .succeeds();
        }
        product.awaitNoLag();
    }

    private static void assertStoredVerdictIsCompares(Product product, Influx influx) throws IOException {
        Product.Started compare =
                product.start("compare", "--baseline", "sleep/short", "--candidate", "sleep/long", "--json");
        assertThat(compare.exitStatus()).isEqualTo(3);
        assertThat(influx.query("SELECT verdict, change_pct FROM verdicts"))
                .extracting(row -> row.get("verdict"), row -> row.get("change_pct"))
                .containsExactly(
                        tuple("regression", compare.json().get("change_pct").asDouble()));
        assertThat(influx.query("SELECT runs FROM \"series\""))
                .extracting(row -> row.get("runs"))
                .containsExactly(5.0, 5.0);
    }

    private static Tethered alertmanager(Path home, int port) throws IOException {
        Path program = Programs.onPath("prometheus-alertmanager")
                .or(() -> Programs.onPath("alertmanager"))
                .orElseGet(() -> new ToolCache(Settings.load().toolCache(), note -> {})
                        .unpacked("prometheus-alertmanager", name -> false, "Install Prometheus Alertmanager.")
                        .resolve("usr/bin/prometheus-alertmanager"));
        Path config = Files.writeString(
                home.resolve("alertmanager.yml"), "route: {receiver: nobody}\nreceivers: [{name: nobody}]\n");
        // Debian's build has the folder of its templates compiled in. A copy with that path made relative needs no
        // root.
        Path root = program.resolveSibling("../..").normalize();
        Path copy = Files.writeString(
                home.resolve("alertmanager-program"),
                Files.readString(program, ISO_8859_1)
                        .replace("/usr/share/prometheus/alertmanager", "usr//share/prometheus/alertmanager"),
                ISO_8859_1);
        Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rwx------"));
        ProcessBuilder command = new ProcessBuilder(
                copy.toString(),
                "--config.file=" + config,
                "--storage.path=" + home.resolve("alertmanager"),
                "--web.listen-address=127.0.0.1:" + port,
                "--cluster.listen-address=");
        Tethered manager =
                Tethered.start(command.directory(root.toFile()), "TERM", home.resolve("alertmanager.log"), null);
        await().atMost(Product.PATIENCE)
                .ignoreExceptions()
                .until(() -> !manager.alive() || active(port).startsWith("[]"));
        assertThat(manager.alive())
                .as(() -> Programs.endOf(home.resolve("alertmanager.log")))
                .isTrue();
        return manager;
    }

    private static String active(int port) throws IOException {
        try (InputStream in = URI.create("http://127.0.0.1:" + port + "/api/v2/alerts")
                .toURL()
                .openStream()) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
