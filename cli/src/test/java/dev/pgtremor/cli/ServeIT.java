package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.infra.FlinkRest;
import dev.pgtremor.infra.Influxd;
import dev.pgtremor.jobs.Jobs;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.programs.Tethered;
import dev.pgtremor.programs.ToolCache;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.testbed.FlinkProcesses;
import dev.pgtremor.testbed.InfluxProcess;
import dev.pgtremor.testbed.Web;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.KafkaSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The services of docker-compose.yml as processes on loopback: a broker that demands TLS and SASL, a JobManager, several
 * TaskManagers, and an InfluxDB with users.
 */
class ServeIT {
    private static final int HEALTH_PORT = Ports.anyFree();
    private static final Deque<AutoCloseable> STARTED = new ArrayDeque<>();

    private static Path home;
    private static GuardedBroker broker;
    private static FlinkProcesses flink;
    private static InfluxProcess influxdb;
    private static Tethered influxd;
    private static Tethered firstTaskManager;
    private static Influx reader;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        home = folder;
        flink = new FlinkProcesses(
                home.resolve("flink"),
                Path.of(System.getProperty("pgtremor.launcher")).resolveSibling("../lib"),
                ComposeFile.environment(ComposeFile.service("jobmanager"))
                        .get("FLINK_PROPERTIES")
                        .replace("/var/lib", home.toString())
                        .lines()
                        .toList());
        own(flink.jobManager());
        firstTaskManager = own(flink.taskManager());
        broker = own(new GuardedBroker(home.resolve("kafka")));
        Settings settings = Settings.load();
        influxdb = new InfluxProcess(
                Influxd.find(settings.influxd(), new ToolCache(settings.toolCache(), note -> {})),
                home.resolve("influxdb"));
        influxd = own(influxdb.start());
        Map<String, String> users = ComposeFile.environment(ComposeFile.service("influxdb"));
        Function<String, Influx.Login> user = right -> new Influx.Login(
                users.get("INFLUXDB_" + right + "_USER"), users.get("INFLUXDB_" + right + "_USER_PASSWORD"));
        assertThat(users).containsEntry("INFLUXDB_HTTP_AUTH_ENABLED", "true").containsEntry("INFLUXDB_DB", "pgtremor");
        influxdb.setUp(
                new Influx.Login(users.get("INFLUXDB_ADMIN_USER"), users.get("INFLUXDB_ADMIN_PASSWORD")),
                Map.of("READ", user.apply("READ"), "WRITE", user.apply("WRITE")));
        reader = own(new Influx(influxdb.url(), user.apply("READ")));
    }

    @AfterAll
    static void stop() throws Exception {
        while (!STARTED.isEmpty()) {
            STARTED.pop().close();
        }
    }

    @Test
    void aWrongSecretGetsAClearErrorThatDoesNotShowIt() {
        Map<String, String> jaas = new HashMap<>(broker.settings().properties());
        jaas.put("sasl.jaas.config", "PlainLoginModule required password hunter2;");

        assertThatThrownBy(() -> topicsOn(new KafkaSettings(broker.settings().bootstrapServers(), jaas)))
                .hasMessageContaining("sasl.jaas.config")
                .hasNoCause()
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> topicsOn(new KafkaSettings(broker.settings().bootstrapServers())))
                .hasMessageContaining("demands TLS");
    }

    @Test
    void findingsAreThoseOfAnalyzeThroughAnUpgradeAKilledTaskManagerAndARescale() throws Exception {
        Product.Started wrongInflux = asCompose("sinks", Map.of("PGTREMOR_INFLUXDB_PASSWORD", "hunter2"));
        Product.Started wrongKafka =
                asCompose("jobs", Map.of("PGTREMOR_KAFKA_PASSWORD_FILE", "", "PGTREMOR_KAFKA_PASSWORD", "hunter2"));
        assertThat(List.of(wrongInflux.exitStatus(), wrongKafka.exitStatus())).containsOnly(4);
        assertThat(wrongInflux.err())
                .contains("401", "PGTREMOR_INFLUXDB_PASSWORD")
                .doesNotContain("hunter2");
        assertThat(wrongKafka.err())
                .contains("Authentication failed", "PGTREMOR_KAFKA_PASSWORD")
                .doesNotContain("hunter2");

        Product.Started sinks = asCompose("sinks", Map.of());
        try {
            assertThePinnedSavepointsCarryOn();
            assertOneRunSurvivesTheCluster();
            String health = ComposeFile.service("sinks")
                    .at("/healthcheck/test/5")
                    .asText()
                    .replace(
                            ComposeFile.environment(ComposeFile.service("sinks"))
                                    .get("PGTREMOR_HEALTH_PORT"),
                            String.valueOf(HEALTH_PORT));
            assertThat(Web.get(health)).isEqualTo("ok\n");
            influxd.close();
            assertThatThrownBy(() -> Web.get(health)).hasMessageContaining("503");
        } finally {
            sinks.process().destroy();
        }
        assertThat(sinks.succeeds().err()
                        + Files.readString(home.resolve("flink/jobmanager.log"))
                        + Files.readString(home.resolve("flink/taskmanagers.log")))
                .contains("sasl.jaas.config")
                .doesNotContain("ünd", "broker-keys", "local-write");
    }

    private void assertThePinnedSavepointsCarryOn() throws IOException {
        topicsOn(broker.settings());
        PinnedSavepoints.publishTheRest(broker.settings());
        flink.awaitTaskManagers(1);

        assertThat(asCompose(
                                "jobs",
                                Map.of(),
                                PinnedSavepoints.options(home.resolve("pinned")).toArray(String[]::new))
                        .succeeds()
                        .out())
                .contains("pgtremor-spikes runs", "pgtremor-fluctuation runs");
        own(flink.taskManager());
        assertThat(asCompose("jobs", Map.of()).succeeds().out()).doesNotContain(" runs ");

        PinnedSavepoints.assertCarriedOn(reader);
    }

    /** The TaskManager dies in the middle of the first spike, and the rescale comes in the middle of a later one. */
    private void assertOneRunSurvivesTheCluster() throws IOException {
        Product client = new Product(home);
        client.environment.putAll(broker.variables());
        client.environment.put("PGTREMOR_FLINK", flink.url());
        String text = Recordings.text("faults/select-faults.log");
        List<Finding> expected = Recordings.report(text).findings();
        Product.Started run = client.start("run", "--sample", "off", "--experiment", "cluster", "-");
        try (OutputStream in = run.process().getOutputStream()) {
            int fed = feedInto(expected.get(0), text, 0, in);
            firstTaskManager.close();
            own(flink.taskManager());
            fed = feedInto(expected.get(2), text, fed, in);
            flink.awaitTaskManagers(2);
            await().atMost(Product.PATIENCE)
                    .until(() -> Stream.of(Jobs.values())
                            .allMatch(job -> new FlinkRest(URI.create(flink.url()))
                                    .present(job.jobName())
                                    .orElseThrow()
                                    .running()));
            JsonNode jobs = asCompose("jobs", Map.of(), "--restart", "--parallelism", "2", "--json")
                    .succeeds()
                    .json();
            assertThat(jobs.findValuesAsText("from")).hasSize(2).allMatch(from -> from.contains("/savepoint-"));
            assertThat(Web.get(flink.url() + "/jobs/" + jobs.at("/jobs/0/id").asText()))
                    .contains("\"parallelism\":2")
                    .doesNotContain("\"parallelism\":1");
            in.write(text.substring(fed).getBytes(UTF_8));
        }
        run.succeeds();

        await().atMost(Product.PATIENCE).untilAsserted(() -> {
            assertThat(reader.query("SELECT * FROM findings WHERE experiment = 'cluster'"))
                    .extracting(row -> List.of(row.get("from_s"), row.get("state"), row.get("message")))
                    .containsExactlyElementsOf(expected.stream()
                            .map(finding -> List.<Object>of(finding.fromS(), "closed", finding.message()))
                            .toList());
            assertThat(Stream.of("progress", "runs", "\"series\"")
                            .map(name -> reader.query("SELECT * FROM " + name + " WHERE experiment = 'cluster'")
                                    .size()))
                    .containsExactly(75, 1, 1);
        });
        Product.Started status = client.start("status").succeeds();
        assertThat(status.out())
                .containsPattern("spike-job +ok")
                .containsPattern("influxdb-sink +ok")
                .containsPattern("rejected +0")
                .doesNotContain("ünd", "broker-keys");

        client.start("runs", "delete", "last").succeeds();
        await().atMost(Product.PATIENCE)
                .until(() -> reader.query("SELECT * FROM progress, runs, findings WHERE experiment = 'cluster'")
                        .isEmpty());
    }

    /** Feeds the text up to the line that opens a finding, waits until that is stored, and returns how far it got. */
    private static int feedInto(Finding finding, String text, int fed, OutputStream in) throws IOException {
        int end = text.indexOf('\n', text.indexOf("progress: " + (finding.fromS() + 1) + " s")) + 1;
        in.write(text.substring(fed, end).getBytes(UTF_8));
        in.flush();
        await().atMost(Product.PATIENCE)
                .until(() -> !reader.query("SELECT state FROM findings WHERE experiment = 'cluster' AND from_s = "
                                + finding.fromS())
                        .isEmpty());
        return end;
    }

    private static void topicsOn(KafkaSettings kafka) {
        try (Cluster cluster = new Cluster(kafka)) {
            cluster.createTopics();
        }
    }

    /** With the service's own command and variables. Only addresses are changed, and Kafka's login is added. */
    private static Product.Started asCompose(String name, Map<String, String> overrides, String... options)
            throws IOException {
        JsonNode service = ComposeFile.service(name);
        Product product = new Product(Files.createDirectories(home.resolve(name)));
        Files.copy(
                ComposeFile.ROOT.resolve("infra/config.yaml"),
                product.home.resolve("config.yaml"),
                StandardCopyOption.REPLACE_EXISTING);
        product.environment.putAll(ComposeFile.environment(service));
        assertThat(product.environment).containsEntry("PGTREMOR_KAFKA", "kafka:19092");
        product.environment.replaceAll((variable, value) ->
                value.replace("http://jobmanager:8081", flink.url()).replace("http://influxdb:8086", influxdb.url()));
        product.environment.putAll(broker.variables());
        product.environment.put("PGTREMOR_HEALTH_PORT", String.valueOf(HEALTH_PORT));
        product.environment.putAll(overrides);
        return product.start(Stream.concat(ComposeFile.words(service.get("command")).stream(), Stream.of(options))
                .toArray(String[]::new));
    }

    private static <T extends AutoCloseable> T own(T started) {
        STARTED.push(started);
        return started;
    }
}
