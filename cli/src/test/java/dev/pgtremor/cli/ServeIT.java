package dev.pgtremor.cli;

import static dev.pgtremor.cli.Product.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.Tethered;
import dev.pgtremor.testbed.Web;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.KafkaSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The serve commands on a cluster, whose jobs start from the pinned savepoints. Each test leaves the cluster working. */
class ServeIT {
    private static final String[] SECRETS = {"ünd", "broker-keys", "local-write", "hunter2"};

    private static ComposeCluster cluster;
    private static Product.Started sinks;
    private static Product.Output firstSubmission;

    private final Product client;

    ServeIT(@TempDir Path home) {
        client = cluster.client(home);
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        cluster = new ComposeCluster(folder);
        createTopics(cluster.broker.settings());
        sinks = cluster.start("sinks", Map.of());
        PinnedSavepoints.publishTheRest(cluster.broker.settings());
        cluster.flink.awaitTaskManagers(1);
        String[] savepoints = PinnedSavepoints.options(folder.resolve("pinned")).toArray(String[]::new);
        firstSubmission = cluster.start("jobs", Map.of(), savepoints).succeeds();
    }

    @AfterEach
    void noLogShowsASecret() throws IOException {
        assertThat(sinks.err() + cluster.flinksLogs())
                .contains("sasl.jaas.config")
                .doesNotContain(SECRETS);
    }

    @AfterAll
    static void theSinksStopCleanlyOnASignal() throws Exception {
        try (ComposeCluster stopping = cluster) {
            sinks.process().destroy();
            sinks.succeeds();
        }
    }

    @Test
    void thePinnedSavepointsCarryOn() {
        assertThat(firstSubmission.out()).contains("pgtremor-spikes runs", "pgtremor-fluctuation runs");
        PinnedSavepoints.assertCarriedOn(cluster.influx);
    }

    @Test
    void aSecondSubmissionLeavesTheJobsAlone() throws IOException {
        assertThat(cluster.start("jobs", Map.of()).succeeds().out()).doesNotContain(" runs ");
    }

    @Test
    void aTaskManagerThatIsKilledInMidSpikeChangesNoFinding() throws IOException {
        try (PipedRun run = new PipedRun(client, "killed")) {
            feedInto(PipedRun.FINDINGS.get(0), run);

            cluster.killAndReplaceTheTaskManager();

            run.finish();
            run.assertStoredOnce(cluster.influx);
        }
        cluster.awaitRunningJobs();
    }

    @Test
    void afterARebootInMidSpikeComposeRunsTheJobsAgainFromTheirCheckpoints() throws IOException {
        Path log = client.folder.resolve("job-watch.log");
        ProcessBuilder healthCheck = cluster.jobWatch("/healthcheck/test");
        try (PipedRun run = new PipedRun(client, "rebooted");
                Tethered watch = Tethered.start(cluster.jobWatch("/entrypoint"), "KILL", log, null)) {
            feedInto(PipedRun.FINDINGS.get(1), run);

            cluster.killAndReplaceAllOfFlink();

            assertThat(Programs.run(healthCheck).exitStatus()).isNotZero();
            run.finish();
            eventually().until(() -> Files.readString(log).contains("pgtremor-fluctuation runs"));
            assertThat(Files.readString(log)).containsPattern("pgtremor-spikes runs as \\w+, from file:");
            assertThat(Programs.run(healthCheck).exitStatus()).isZero();
            run.assertStoredOnce(cluster.influx);
        }
    }

    @Test
    void aRescaleInMidSpikeChangesNoFinding() throws IOException {
        try (PipedRun run = new PipedRun(client, "rescaled")) {
            feedInto(PipedRun.FINDINGS.get(2), run);

            JsonNode jobs = cluster.start("jobs", Map.of(), "--restart", "--parallelism", "2", "--json")
                    .succeeds()
                    .json();

            assertThat(jobs.findValuesAsText("from")).hasSize(2).allMatch(from -> from.contains("/savepoint-"));
            assertThat(Web.get(cluster.flink.url() + "/jobs/"
                            + jobs.at("/jobs/0/id").asText()))
                    .contains("\"parallelism\":2")
                    .doesNotContain("\"parallelism\":1");
            run.finish();
            run.assertStoredOnce(cluster.influx);
        }
    }

    /** Only on a cluster does a job have no more libraries than it brought. */
    @Test
    void aJobCanReportAGap() {
        List<Event> events = Recordings.events(
                "holed", Labels.NONE, List.of(Interval.of(0, 1, 1, 1.0, 1.0), Interval.of(1, 2, 1, 1.0, 1.0)));

        new Telemetry(cluster.broker.settings(), cluster.influx).publish(List.of(events.get(0), events.get(2)));

        eventually()
                .untilAsserted(() -> assertThat(client.run("status").out())
                        .containsPattern("gaps +1 seen")
                        .containsPattern("spike-job +ok"));
    }

    @Test
    void statusFindsEachPartWellAndShowsNoSecret() {
        eventually()
                .untilAsserted(() -> assertThat(client.run("status").succeeds().out())
                        .containsPattern("spike-job +ok")
                        .containsPattern("influxdb-sink +ok")
                        .containsPattern("rejected +0")
                        .doesNotContain(SECRETS));
    }

    @Test
    void aDeletedRunIsGoneAlthoughTheSinksMayOnlyWrite() throws IOException {
        String rows = "SELECT * FROM progress, runs, findings WHERE experiment = 'deleted'";
        client.record(PipedRun.TEXT, "--experiment", "deleted").succeeds();
        eventually().until(() -> cluster.influx.query(rows).size() == 75 + 1 + PipedRun.FINDINGS.size());

        client.run("runs", "delete", "last").succeeds();

        eventually().untilAsserted(() -> assertThat(cluster.influx.query(rows)).isEmpty());
    }

    @Test
    void theHealthCheckFailsWhileInfluxDbIsAway() {
        awaitHealthy();

        cluster.killInfluxDb();
        try {
            assertThatThrownBy(() -> Web.get(cluster.healthUrl())).hasMessageContaining("503");
        } finally {
            cluster.startInfluxDb();
        }

        awaitHealthy();
    }

    @Test
    void aWrongInfluxDbPasswordIsNamedAndNotShown() throws IOException {
        Product.Started refused = cluster.start(
                "sinks",
                Map.of(
                        "PGTREMOR_INFLUXDB_PASSWORD",
                        "hunter2",
                        "PGTREMOR_HEALTH_PORT",
                        String.valueOf(TestPorts.next())));

        assertThat(refused.exitStatus()).isEqualTo(4);
        assertThat(refused.err()).contains("401", "PGTREMOR_INFLUXDB_PASSWORD").doesNotContain(SECRETS);
    }

    @Test
    void aWrongKafkaPasswordIsNamedAndNotShown() throws IOException {
        Product.Started refused =
                cluster.start("jobs", Map.of("PGTREMOR_KAFKA_PASSWORD_FILE", "", "PGTREMOR_KAFKA_PASSWORD", "hunter2"));

        assertThat(refused.exitStatus()).isEqualTo(4);
        assertThat(refused.err())
                .contains("Authentication failed", "PGTREMOR_KAFKA_PASSWORD")
                .doesNotContain(SECRETS);
    }

    @Test
    void aMalformedLoginIsNamedAndNotShown() {
        KafkaSettings right = cluster.broker.settings();
        Map<String, String> malformed = new HashMap<>(right.properties());
        malformed.put("sasl.jaas.config", "PlainLoginModule required password hunter2;");

        assertThatThrownBy(() -> createTopics(new KafkaSettings(right.bootstrapServers(), malformed)))
                .hasMessageContaining("sasl.jaas.config")
                .hasNoCause()
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aClientWithoutTlsIsToldThatTheBrokerDemandsIt() {
        assertThatThrownBy(() ->
                        createTopics(new KafkaSettings(cluster.broker.settings().bootstrapServers())))
                .hasMessageContaining("demands TLS");
    }

    private static void feedInto(Finding finding, PipedRun run) throws IOException {
        run.feedInto(finding);
        run.awaitStored(finding, cluster.influx);
        cluster.awaitRunningJobs();
    }

    private static void awaitHealthy() {
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(Web.get(cluster.healthUrl())).isEqualTo("ok\n"));
    }

    private static void createTopics(KafkaSettings kafka) {
        try (Cluster topics = new Cluster(kafka)) {
            topics.createTopics();
        }
    }
}
