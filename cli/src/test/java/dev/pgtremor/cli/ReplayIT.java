package dev.pgtremor.cli;

import static dev.pgtremor.cli.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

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
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Shared.UsesStack
class ReplayIT {
    private final Product product;
    private final Influx influx;

    ReplayIT(SharedStack stack, @TempDir Path folder) {
        product = stack.product(folder);
        influx = stack.influx;
    }

    @Test
    void aReplayStoresWhatAnalyzeFindsASecondChangesNothingAndOnlyNotifyAlerts(SharedStack stack) throws IOException {
        SharedStack.Webhook receiver = stack.newWebhook();
        String experiment = receiver.experiment();
        Mailbox webhook = receiver.mailbox();
        for (String name : Recordings.WITH_FAULTS) {
            product.file("faults/" + name + ".log", Recordings.text("faults/" + name + ".log"));
        }
        String faults = product.folder.resolve("faults").toString();
        String noisy = product.file("noisy.txt", "100 120 80");
        JsonNode analysed = product.run("analyze", faults, "--experiment", experiment, "--json")
                .json()
                .get("runs");
        assertThat(product.run("replay", noisy, faults, "--experiment", experiment)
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
        List<List<Map<String, Object>>> first = everything(experiment);

        product.run("replay", noisy, faults, "--experiment", experiment).succeeds();
        assertThat(everything(experiment)).isEqualTo(first);
        assertThat(webhook.taken).isEmpty();

        product.run("replay", faults + "/tpcb-clean.log", "--experiment", experiment, "--notify")
                .succeeds();
        eventually()
                .until(() ->
                        webhook.alerts().containsAll(List.of("firing spike", "resolved spike", "firing fluctuation")));
        assertThat(webhook.taken.stream().flatMap(body -> body.get("alerts").valueStream()))
                .filteredOn(alert -> alert.get("kind").asText().equals("spike"))
                .allSatisfy(alert -> assertThat(alert.get("link").asText()).contains("/#/run/log-"));
    }

    @Test
    void aPacedReplayIsANewRunThatHappensNowAndEntersNoSeries() throws IOException {
        long beganMs = System.currentTimeMillis();
        JsonNode run = product.run(
                        "replay",
                        product.file("run.log", PipedRun.TEXT),
                        "--experiment",
                        "paced",
                        "--speed",
                        "25",
                        "--json")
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

        Product.Output replay = product.run(
                "replay",
                product.file("newer.jsonl", archive.replace("\"v\":1", "\"v\":7")),
                product.file("cut.jsonl", archive.substring(0, archive.length() - 30)),
                "missing.log",
                product.file("sweep.txt", String.join("\n", Runs.study("small-regression-sweep.txt"))),
                "--experiment",
                "table");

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
        product.file("short.jsonl", archive("twice", 10) + archive("other", 1000));
        String stored = "SELECT intervals FROM runs WHERE run = 'twice' AND status != 'running'";

        Product.Started replay = product.start("replay", "short.jsonl", "-");
        try (OutputStream in = replay.process().getOutputStream()) {
            eventually().until(() -> !influx.query(stored).isEmpty());
            in.write(archive("twice", 30).getBytes(UTF_8));
        } catch (ConditionTimeoutException e) {
            // A replay reports its problems only once its input has ended, which it now has.
            Object arrived =
                    influx.query("SELECT count(tps) FROM progress WHERE run =~ /^(twice|other)$/ GROUP BY run");
            throw new AssertionError(
                    "the short copy was not stored. These intervals were: %s. The replay exited with %d:%n%s%s"
                            .formatted(arrived, replay.exitStatus(), replay.out(), replay.err()),
                    e);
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

    private List<List<Map<String, Object>>> everything(String experiment) {
        return Stream.of("progress", "findings", "runs", "\"series\"")
                .map(measurement ->
                        influx.query("SELECT * FROM " + measurement + " WHERE experiment = '" + experiment + "'"))
                .toList();
    }
}
