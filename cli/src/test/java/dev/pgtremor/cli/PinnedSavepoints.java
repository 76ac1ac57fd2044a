package dev.pgtremor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.infra.Broker;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Position;
import dev.pgtremor.transport.Sender;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import reactor.core.publisher.Flux;

/**
 * The jobs' savepoints of format version 1, which are never written again. They were taken after one whole run, and in
 * the middle of the spike of a second: the pinned archive.
 */
final class PinnedSavepoints {
    static final String RUN = "20261225-101142-451284";
    private static final List<String> JOBS = List.of("spikes", "fluctuation");
    private static final String METADATA = "_metadata";

    /** How much of the second run, and of its partition in each topic, the jobs had read. */
    private static final int EVENTS_READ = 45;

    private static final int TELEMETRY_OFFSET = 109;
    private static final int RUNS_OFFSET = 7;

    private PinnedSavepoints() {}

    /** Unpacks them, and returns the options of "serve jobs" that name them. */
    static List<String> options(Path folder) throws IOException {
        List<String> options = new ArrayList<>();
        for (String job : JOBS) {
            unpack(job, Files.createDirectories(folder.resolve(job)).resolve(METADATA));
            options.add("--from=" + job + "=" + folder.resolve(job));
        }
        return options;
    }

    /** Fills a new home as a stopped local stack of format 1 would have left it, with the rest of the run unread. */
    static void leaveIn(Product product) throws Exception {
        Path stack = product.home.resolve("stack");
        int port = Integer.parseInt(product.environment.get("PGTREMOR_KAFKA_PORT"));
        KafkaSettings kafka = new KafkaSettings(Ports.LOOPBACK + ":" + port);
        try (Broker broker = Broker.start(stack.resolve("kafka"), port, Map.of());
                Cluster cluster = new Cluster(kafka)) {
            cluster.createTopics();
            publishTheRest(kafka);
            for (String job : JOBS) {
                String topicId = cluster.topicId(job.equals("spikes") ? Topic.TELEMETRY : Topic.RUNS);
                Path checkpoint = stack.resolve("flink/pgtremor-%s/%s/earlier-job/chk-1".formatted(job, topicId));
                unpack(job, Files.createDirectories(checkpoint).resolve(METADATA));
            }
        }
        Programs.run(new ProcessBuilder("chmod", "-R", "go=", product.home.toString()))
                .orFail("make the home private");
    }

    /** Blanks stand in for all that the jobs had read, so only restored state can make sense of what follows. */
    static void publishTheRest(KafkaSettings kafka) {
        List<String> events =
                Recordings.resource("/format-1/archive.jsonl").lines().toList();
        Sender.send(
                        kafka,
                        Flux.concat(
                                Flux.range(0, RUNS_OFFSET)
                                        .map(i -> new ProducerRecord<>(
                                                Topic.RUNS.topicName(), "demo-lock".getBytes(UTF_8), new byte[0])),
                                Flux.range(0, TELEMETRY_OFFSET).map(i -> new Position(RUN, 0, 0).carrying(new byte[0])),
                                Flux.range(EVENTS_READ, events.size() - EVENTS_READ)
                                        .map(seq -> new Position(RUN, seq, 0)
                                                .carrying(events.get(seq).getBytes(UTF_8)))))
                .blockLast();
    }

    /** The series holds both runs, and the spike that was open is closed. */
    static void assertCarriedOn(Influx influx) {
        Product.eventually().untilAsserted(() -> {
            assertThat(influx.query("SELECT runs FROM \"series\" WHERE experiment = 'demo-lock' AND runs = 2"))
                    .isNotEmpty();
            assertThat(influx.query("SELECT id, state FROM findings WHERE experiment = 'demo-lock' AND kind = 'spike'"))
                    .extracting(row -> row.get("id") + " " + row.get("state"))
                    .containsExactly(RUN + ".client.9000 closed");
        });
    }

    private static void unpack(String job, Path file) throws IOException {
        try (InputStream in = Recordings.class.getResourceAsStream("/format-1/savepoints/" + job + "/" + METADATA)) {
            Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
        }
    }
}
