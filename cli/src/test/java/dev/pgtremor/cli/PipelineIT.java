package dev.pgtremor.cli;

import static dev.pgtremor.cli.Product.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.SampledRun;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.SeriesSnapshot;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.testbed.Web;
import dev.pgtremor.transport.Sender;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

/** The real broker, Flink and influxd, fed with records directly. */
@Shared.UsesStack
class PipelineIT {
    private final Product product;
    private final Influx influx;
    private final Telemetry telemetry;

    PipelineIT(SharedStack stack, @TempDir Path folder) {
        product = stack.product(folder);
        influx = stack.influx;
        telemetry = new Telemetry(product.kafka(), influx);
    }

    @Test
    void theJobFindsWhatAnalyzeFindsUnderTheSameIds() {
        List<List<Event>> runs =
                Recordings.WITH_FAULTS.stream().map(Recordings::faultEvents).toList();
        telemetry.publish(runs.stream().flatMap(List::stream).toList());
        product.awaitNoLag();

        runs.forEach(telemetry::assertStoredAsAnalysed);
    }

    @Test
    void whatMakesARunUnfitIsStoredAndAlertedWhereItIsAskedFor(SharedStack stack) {
        List<Event> sampled = new SampledRun()
                .seeing("xmin_age=9000 xmin_held_s=60 host.server_cpu_pct=100 host.other_cpu_pct=200"
                        + " host.client_thread_cpu_pct=99")
                .suspecting(Culprit.XMIN, new Culprit(77L, "psql", "ann", null, null, null, null))
                .steady(20)
                .ended();
        List<Event> events = sampled.stream()
                .map(event -> new Event(
                        "unfit-run",
                        event.seq(),
                        event.timeMs(),
                        event.source(),
                        stack.fitnessWebhook.experiment(),
                        event.variant(),
                        event.data()))
                .toList();
        List<String> kinds = List.of("old-snapshot", "busy-host", "client-bound");

        telemetry.publish(events);
        product.awaitNoLag();

        assertThat(influx.query("SELECT kind, message FROM findings WHERE run = 'unfit-run'"))
                .extracting(row -> row.get("kind"))
                .containsExactlyInAnyOrderElementsOf(kinds);
        eventually()
                .untilAsserted(() -> assertThat(stack.fitnessWebhook.mailbox().alerts())
                        .containsAll(
                                kinds.stream().map(kind -> "firing " + kind).toList()));
    }

    @Test
    void thePagesPortServesTheSinksCounters() {
        telemetry.publish(Recordings.events("counted", Labels.NONE, List.of(Interval.of(0, 1, 1, 1.0, 1.0))));
        String metrics = URI.create(product.stack().page()).resolve("/metrics").toString();

        eventually()
                .untilAsserted(() -> assertThat(Web.get(metrics))
                        .containsPattern("pgtremor_sink_delivered_total\\{sink=\"influxdb-sink\"} [1-9]"));
    }

    @Test
    void noLabelCorruptsAPoint() {
        Random random = new Random(9);
        List<String> labels =
                new ArrayList<>(List.of("a \"b\", c=d\nevil,x=1 y=2", "ends in \\", "C:\\dir", "#", "é😀"));
        IntStream.range(0, 100)
                .forEach(i -> labels.add(random.ints(6, 0, 8)
                        .mapToObj(at -> "\\\", =\nx\r".substring(at, at + 1))
                        .collect(joining())));
        List<Map<String, Object>> measurementsBefore = influx.query("SHOW MEASUREMENTS");
        telemetry.publish(IntStream.range(0, labels.size())
                .boxed()
                .flatMap(i -> Recordings.events(
                        "label-" + i,
                        new Labels(labels.get(i), labels.get(i), labels.get(i), false, Parameters.NONE),
                        List.of(Interval.of(0, 1, i, 1.0, 1.0)))
                        .stream())
                .toList());
        product.awaitNoLag();

        for (int i = 0; i < labels.size(); i++) {
            String shown = Figures.printable(labels.get(i));
            Map<String, Object> point = influx.query("SELECT * FROM progress WHERE run = 'label-" + i + "'")
                    .get(0);
            assertThat(List.of(point.get("variant").toString().replace('⧵', '\\'), point.get("tps")))
                    .containsExactly(shown, (double) i);
            assertThat(influx.query("SELECT revision FROM runs WHERE run = 'label-" + i + "'")
                            .get(0))
                    .containsEntry("revision", shown);
        }
        assertThat(influx.query("SHOW MEASUREMENTS"))
                .filteredOn(row -> !measurementsBefore.contains(row))
                .extracting(row -> row.get("name"))
                .isSubsetOf(
                        "progress",
                        "runs",
                        "findings",
                        "series",
                        "verdicts",
                        "points",
                        "wait_shifts",
                        "figures",
                        "probe");
    }

    @Test
    void whatCannotBeReadOrStoredIsRejectedAndShownByStatusAndNothingStops() throws IOException {
        product.awaitNoLag();
        int rejectedBefore =
                product.run("status", "--json").json().get("rejected").asInt();
        Event beyondInfluxsTimes =
                new Event("odd", 0, Long.MAX_VALUE / 2, "client", "e", "v", Interval.of(0, 1, 1, 1.0, 1.0));
        List<Event> good = Recordings.events("good", Labels.NONE, List.of(Interval.of(0, 1, 1, 1.0, 1.0)));
        for (Topic topic : List.of(Topic.TELEMETRY, Topic.RUNS, Topic.FINDINGS)) {
            send(topic, ("junk in " + topic).getBytes(UTF_8));
        }
        telemetry.publish(
                Stream.concat(Stream.of(beyondInfluxsTimes), good.stream()).toList());
        product.awaitNoLag();

        telemetry.assertStoredAsAnalysed(good);
        JsonNode status = product.run("status", "--json").succeeds().json();
        assertThat(status.get("rejected").asInt()).isEqualTo(rejectedBefore + 4);
        assertThat(status.get("rejections").findValuesAsText("content"))
                .contains("junk in TELEMETRY", "junk in RUNS", "junk in FINDINGS");
        assertThat(status.get("parts"))
                .filteredOn(part -> part.get("healthy").asBoolean())
                .extracting(part -> part.get("name").asText())
                .contains("kafka", "spike-job", "fluctuation-job", "influxdb-sink", "influxdb");
    }

    @Test
    void aSeriesThatIsDrawnAgainAtAnotherTimeStandsOnce() throws UnreadableException {
        String pinned = Recordings.resource("/format-1/snapshots.jsonl")
                .lines()
                .filter(line -> line.contains("\"type\":\"series\""))
                .findFirst()
                .orElseThrow();
        SeriesSnapshot series = (SeriesSnapshot) Codec.decode(pinned.getBytes(UTF_8), Snapshot.class);

        for (long timeMs : List.of(series.timeMs(), series.timeMs() - 5000, series.timeMs() + 5000)) {
            send(Topic.FINDINGS, Codec.encode(series.stamped(1, timeMs)));

            eventually()
                    .untilAsserted(() -> assertThat(
                                    influx.query("SELECT runs FROM \"series\" WHERE id = '" + series.id() + "'"))
                            .extracting(row -> ((Number) row.get("time")).longValue())
                            .containsExactly(timeMs));
        }
    }

    @Test
    void theStackListensOnLoopbackAlone() throws IOException {
        Assumptions.assumeTrue(Files.exists(Path.of("/proc/net/tcp")), "needs Linux");
        Set<String> sockets = new HashSet<>();
        for (ProcessHandle process : product.stackProcesses()) {
            for (Path descriptor : Folders.list(Path.of("/proc/" + process.pid() + "/fd"))) {
                try {
                    sockets.add(Files.readSymbolicLink(descriptor).toString());
                } catch (NoSuchFileException closedMeanwhile) {
                    // Not a listener, then.
                }
            }
        }
        List<String> listening = new ArrayList<>();
        for (Path table : Stream.of("tcp", "tcp6")
                .map(name -> Path.of("/proc/net", name))
                .filter(Files::exists)
                .toList()) {
            Files.readAllLines(table).stream()
                    .map(line -> line.strip().split("\\s+"))
                    .filter(row -> row[3].equals("0A") && sockets.contains("socket:[" + row[9] + "]"))
                    .forEach(row -> listening.add(row[1]));
        }

        assertThat(listening).hasSizeGreaterThanOrEqualTo(4).allMatch(address -> address.contains("0100007F:"));
    }

    private void send(Topic topic, byte[] value) {
        Sender.send(product.kafka(), Flux.just(new ProducerRecord<>(topic.topicName(), value)))
                .blockLast();
    }
}
