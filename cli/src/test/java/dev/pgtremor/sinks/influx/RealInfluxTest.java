package dev.pgtremor.sinks.influx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.cli.settings.Settings;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.events.Usage;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.infra.Influxd;
import dev.pgtremor.programs.Tethered;
import dev.pgtremor.programs.ToolCache;
import dev.pgtremor.testbed.InfluxProcess;
import dev.pgtremor.transport.Rejection;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sink against a real influxd with the local stack's configuration. The test is in this module, which has the servers. */
class RealInfluxTest {
    private static final Influx.Login ADMIN = new Influx.Login("admin", "a");
    private static final Influx.Login WRITER = new Influx.Login("writer", "w");
    private static final List<String> MEASUREMENTS = List.of(
            "series",
            "verdicts",
            "points",
            "wait_shifts",
            "figures",
            "history",
            "changes",
            "history_notes",
            "findings");
    private static final long NOW_MS = System.currentTimeMillis();
    private static final long DAY_MS = Duration.ofDays(1).toMillis();
    private static final long FIRST_DRAWN_MS =
            NOW_MS - 40 * DAY_MS - Duration.ofMinutes(29).toMillis();
    private static final List<Conclusion> CONCLUSIONS = conclusionsOfNightlyRuns();

    private static InfluxProcess server;
    private static Tethered influxd;
    private static Influx admin;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        Settings settings = new Settings(System.getenv());
        server = new InfluxProcess(
                Influxd.find(settings.influxd(), new ToolCache(settings.toolCache(), note -> {})), folder);
        influxd = server.start();
        server.setUp(ADMIN, Map.of("WRITE", WRITER));
        admin = new Influx(server.url(), ADMIN);
    }

    @AfterAll
    static void stop() {
        admin.close();
        influxd.close();
    }

    @BeforeEach
    void empty() {
        assertThat(admin.execute("DROP DATABASE pgtremor; CREATE DATABASE pgtremor; GRANT WRITE ON pgtremor TO writer"))
                .isEmpty();
    }

    @ParameterizedTest(name = "the sink may read: {0}")
    @ValueSource(booleans = {true, false})
    void anOldExperimentIsStillUpdatedUnderTheShortestRetentionPolicy(boolean mayRead) {
        List<Map<String, Object>> before = storeAsTheReleaseDid();
        assertThat(admin.execute("ALTER RETENTION POLICY autogen ON pgtremor DURATION 1h SHARD DURATION 1h"))
                .isEmpty();

        try (Influx client = new Influx(server.url(), mayRead ? ADMIN : WRITER)) {
            assertThat(store(new Storing(client), NOW_MS)).isEmpty();
        }

        assertThat(rows("time > now() - 1h")).containsExactlyInAnyOrderElementsOf(before);
        assertThat(rows("time <= now() - 1h")).isEmpty();
    }

    @Test
    void eachConclusionIsStoredOnceThroughMovesRepeatsAndRestarts() {
        List<Map<String, Object>> before = storeAsTheReleaseDid();
        Storing sink = new Storing(admin);

        for (long daysAgo : List.of(20, 10, 20, 10)) {
            assertThat(store(sink, NOW_MS - daysAgo * DAY_MS)).isEmpty();
            assertThat(rows("time > 0")).containsExactlyInAnyOrderElementsOf(before);
        }
        assertThat(store(new Storing(admin), NOW_MS - 2 * DAY_MS, NOW_MS - DAY_MS, NOW_MS))
                .isEmpty();

        assertThat(rows("time > 0")).containsExactlyInAnyOrderElementsOf(before);
        assertThat(admin.query("SELECT version FROM verdicts"))
                .extracting(row -> row.get("version"))
                .containsExactly((double) NOW_MS);
    }

    @Test
    void onAServerThatDoesNotDeleteEachConclusionStaysWhereItIs() {
        List<Map<String, Object>> before = storeAsTheReleaseDid();

        try (NoDeleteProxy proxy = new NoDeleteProxy(server.url());
                Influx client = new Influx(proxy.url(), ADMIN)) {
            assertThat(store(new Storing(client), NOW_MS - DAY_MS)).isEmpty();
            assertThat(store(new Storing(client), NOW_MS)).isEmpty();
        }

        assertThat(rows("time > 0")).containsExactlyInAnyOrderElementsOf(before);
        assertThat(admin.query("SELECT version FROM verdicts"))
                .containsExactly(Map.of("time", (double) FIRST_DRAWN_MS, "version", (double) NOW_MS));
    }

    @Test
    void findingNumber100001IsStored() {
        IntStream.range(0, 11)
                .forEach(batch -> admin.write(IntStream.range(batch * 10_000, Math.min(100_001, (batch + 1) * 10_000))
                        .mapToObj(id -> "findings,id=" + id + " version=1i " + NOW_MS)
                        .toList()));

        assertThat(admin.query("SELECT version FROM findings WHERE id = '100000'"))
                .hasSize(1);
    }

    /** Release 0.1.0 stored each conclusion at the time at which it was first drawn. Returns the rows. */
    private static List<Map<String, Object>> storeAsTheReleaseDid() {
        CONCLUSIONS.forEach(
                conclusion -> admin.write(Schema.points(conclusion.stamped(FIRST_DRAWN_MS, FIRST_DRAWN_MS))));
        assertThat(MEASUREMENTS)
                .allMatch(name -> !admin.query("SELECT * FROM \"" + name + "\"").isEmpty());
        return rows("time > 0");
    }

    /** Stores every conclusion under each of these versions, in one batch. */
    private static List<Rejection> store(Storing sink, Long... versions) {
        return sink.store(Stream.of(versions)
                        .flatMap(version -> CONCLUSIONS.stream().map(each -> each.stamped(version, FIRST_DRAWN_MS)))
                        .map(each ->
                                new ConsumerRecord<>(Topic.FINDINGS.topicName(), 0, 0, new byte[0], Codec.encode(each)))
                        .toList())
                .block(Duration.ofMinutes(1));
    }

    /** The rows of all conclusions, without the two columns that an update changes. */
    private static List<Map<String, Object>> rows(String condition) {
        return MEASUREMENTS.stream()
                .flatMap(name -> admin.query("SELECT * FROM \"" + name + "\" WHERE " + condition).stream())
                .<Map<String, Object>>map(HashMap::new)
                .peek(row -> row.keySet().removeAll(List.of("time", "version")))
                .toList();
    }

    /** Two variants over twelve revisions, of which one loses a tenth of its tps at the seventh. */
    private static List<Conclusion> conclusionsOfNightlyRuns() {
        Experiment experiment = new Experiment("nightly");
        Random random = new Random(1);
        for (int run = 0; run < 72; run++) {
            double tps = (run % 2 == 0 || run < 42 ? 1000 : 900) * (1 + 0.01 * random.nextGaussian());
            Labels labels = new Labels(
                    "nightly",
                    run % 2 == 0 ? "stable" : "master",
                    "r" + run / 6,
                    false,
                    Parameters.of(Map.of("clients", "4")));
            Summary summary = new Summary(
                    "pgbench", "18", Parameters.NONE, 1.0, 1L, null, tps, null, null, 4000 / tps, 1.0, null, null);
            Usage usage = new Usage(1000, Map.of(Usage.SERVER_CPU, 1e9 / tps));
            experiment.accept(
                    Recordings.report(Recordings.events("run-%02d".formatted(run), labels, List.of(usage, summary)))
                            .result());
        }
        return experiment.conclusions(Rules.USUAL);
    }
}
