package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.Runs;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.sinks.alerts.Mailbox;
import dev.pgtremor.sinks.influx.Influx;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayIT {
    private static Product product;
    private static Influx influx;
    private static Mailbox webhook;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        webhook = new Mailbox(0);
        Files.writeString(
                home.resolve("config.yaml"),
                "alerts: [{type: webhook, url: '" + webhook.url() + "', kinds: [spike, fluctuation]}]");
        product = new Product(home);
        influx = product.up();
        Files.createDirectory(home.resolve("faults"));
        for (String name : Recordings.WITH_FAULTS) {
            Files.writeString(home.resolve("faults/" + name + ".log"), Recordings.text("faults/" + name + ".log"));
        }
    }

    @AfterAll
    static void stop() throws IOException {
        influx.close();
        product.down();
        webhook.close();
    }

    @Test
    void aReplayStoresWhatAnalyzeFindsASecondChangesNothingAndOnlyNotifyAlerts() throws IOException {
        Files.writeString(product.home.resolve("noisy.txt"), "100 120 80");
        JsonNode analysed = product.start("analyze", "faults", "--experiment", "faults", "--json")
                .json()
                .get("runs");
        assertThat(product.start("replay", "noisy.txt", "faults", "--experiment", "faults")
                        .succeeds()
                        .out())
                .containsPattern("/d/pgtremor-live\\?var-run=log-\\w+&from=\\d+&to=\\d+\n$");
        for (JsonNode run : analysed) {
            String where = " WHERE run = '" + run.get("id").asText() + "'";
            assertThat(influx.query("SELECT id, message FROM findings" + where + " AND to_s > 0"))
                    .extracting(row -> row.get("id") + " " + row.get("message"))
                    .containsExactlyElementsOf(run.get("findings").findParents("id").stream()
                            .map(finding -> finding.get("id").asText() + " "
                                    + finding.get("message").asText())
                            .toList());
            assertThat(influx.query("SELECT tps FROM progress" + where))
                    .hasSize(run.get("intervals").asInt());
        }
        List<List<Map<String, Object>>> first = everything();

        product.start("replay", "noisy.txt", "faults", "--experiment", "faults").succeeds();
        assertThat(everything()).isEqualTo(first);
        assertThat(webhook.taken).isEmpty();

        product.start("replay", "faults/tpcb-clean.log", "--experiment", "faults", "--notify")
                .succeeds();
        await().atMost(Product.PATIENCE)
                .until(() ->
                        webhook.alerts().containsAll(List.of("firing spike", "resolved spike", "firing fluctuation")));
        assertThat(webhook.taken.get(0).at("/alerts/0/link").asText()).contains("/#/run/log-");
    }

    @Test
    void aPacedReplayIsANewRunThatHappensNowAndEntersNoSeries() throws IOException {
        long beganMs = System.currentTimeMillis();
        JsonNode run = product.start(
                        "replay", "faults/select-faults.log", "--experiment", "paced", "--speed", "25", "--json")
                .succeeds()
                .json()
                .at("/runs/0");
        String where = " WHERE run = '" + run.get("id").asText() + "' AND time > " + beganMs + "ms AND time <= "
                + run.get("to_ms") + "ms";

        assertThat(influx.query("SELECT tps FROM progress" + where)).hasSize(75);
        assertThat(influx.query("SELECT end_ms - start_ms AS length_ms FROM findings" + where))
                .extracting(row -> row.get("length_ms"))
                .containsExactly(40.0, 40.0, 40.0, 120.0);
        assertThat(influx.query("SELECT runs FROM \"series\" WHERE experiment = 'paced'"))
                .isEmpty();
    }

    @Test
    void badFilesAreNamedAndTheGoodOnesAndTablesAreReplayed() throws IOException {
        String archive = Recordings.events(
                        "cut",
                        Labels.NONE,
                        Recordings.parse(Recordings.text("faults/select-clean.log"))
                                .get(0))
                .stream()
                .limit(21)
                .map(event -> new String(Codec.encode(event), UTF_8))
                .collect(joining("\n"));
        Files.writeString(product.home.resolve("cut.jsonl"), archive.substring(0, archive.length() - 30));
        Files.writeString(product.home.resolve("newer.jsonl"), archive.replace("\"v\":1", "\"v\":7"));
        Files.write(product.home.resolve("sweep.txt"), Runs.study("small-regression-sweep.txt"));

        Product.Started replay = product.start(
                "replay", "newer.jsonl", "cut.jsonl", "missing.log", "sweep.txt", "--experiment", "table");

        assertThat(replay.exitStatus()).isEqualTo(2);
        assertThat(replay.err())
                .contains("cut.jsonl:21: the archive is cut off", "newer.jsonl:1", "format version 7", "missing.log");
        assertThat(influx.query("SELECT tps FROM progress WHERE run = 'cut'")).hasSize(19);
        assertThat(influx.query("SELECT baseline, verdict, points FROM verdicts WHERE experiment = 'table'"))
                .extracting(row -> List.of(row.get("baseline"), row.get("verdict"), row.get("points")))
                .containsExactly(List.of("master", "improvement", 22.0));
    }

    @Test
    void aFullerCopyOfARunReplacesTheOneThatWasSentBeforeIt() throws IOException {
        // Events go a thousand at a time, so the other run pushes the short copy out.
        Files.writeString(product.home.resolve("short.jsonl"), archive("twice", 10) + archive("other", 1000));
        String stored = "SELECT intervals FROM runs WHERE run = 'twice' AND status != 'running'";

        Product.Started replay = product.start("replay", "short.jsonl", "-");
        try (OutputStream in = replay.process().getOutputStream()) {
            await().atMost(Product.PATIENCE).until(() -> !influx.query(stored).isEmpty());
            in.write(archive("twice", 30).getBytes(UTF_8));
        }

        assertThat(replay.succeeds().out()).startsWith("replayed 2 runs\n");
        assertThat(influx.query(stored)).extracting(row -> row.get("intervals")).containsExactly(30.0);
    }

    private static String archive(String run, int seconds) {
        List<Interval> intervals = IntStream.range(0, seconds)
                .mapToObj(s -> Interval.of(s, s + 1, 1000, 1.0, 1.0))
                .toList();
        return Recordings.events(run, Labels.NONE, intervals).stream()
                .map(event -> new String(Codec.encode(event), UTF_8) + "\n")
                .collect(joining());
    }

    private static List<List<Map<String, Object>>> everything() {
        return Stream.of("progress", "findings", "runs", "\"series\"")
                .map(measurement -> influx.query("SELECT * FROM " + measurement + " WHERE experiment = 'faults'"))
                .toList();
    }
}
