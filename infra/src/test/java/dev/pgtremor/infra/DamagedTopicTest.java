package dev.pgtremor.infra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.jobs.Jobs;
import dev.pgtremor.programs.Ports;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Position;
import dev.pgtremor.transport.Receiver;
import dev.pgtremor.transport.RecordId;
import dev.pgtremor.transport.Sender;
import dev.pgtremor.transport.Topic;
import dev.pgtremor.transport.TopicScan;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The readers on a real broker whose log is damaged and is not set aside, as on a cluster. */
class DamagedTopicTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int FINDINGS_PARTITIONS = 6;

    private final int port = Ports.anyFree();
    private final KafkaSettings kafka = new KafkaSettings(Ports.LOOPBACK + ":" + port);

    @TempDir
    Path folder;

    private Broker broker;

    @BeforeEach
    void start() throws Exception {
        broker = Broker.start(folder.resolve("kafka"), port);
        try (Admin admin = Admin.create(kafka.admin());
                Cluster cluster = new Cluster(kafka)) {
            admin.createTopics(List.of(new NewTopic(Topic.FINDINGS.topicName(), FINDINGS_PARTITIONS, (short) 1)))
                    .all()
                    .get();
            cluster.createTopics();
        }
    }

    @AfterEach
    void stop() {
        broker.close();
    }

    @Test
    void noReaderSkipsWhatIsPublishedOverALostEndAndADeleteReachesEveryPartition() throws Exception {
        RecordId lastOfA = publish("a", 10);
        try (LocalFlink flink = jobs()) {
            flink.awaitWorking(kafka);
        }
        assertThat(readAsASink(10)).hasSize(10);
        assertThat(lost(lastOfA)).isFalse();
        try (TopicScan scan = new TopicScan(kafka)) {
            List<Long> offsets = new ArrayList<>();
            scan.before(Topic.TELEMETRY, Map.of(0, 3L, 1, 0L), record -> offsets.add(record.offset()));
            assertThat(offsets).containsExactly(0L, 1L, 2L);
        }
        broker.close();
        Files.delete(folder.resolve("kafka/.kafka_cleanshutdown"));
        Files.write(segment(), new byte[0]);
        broker = Broker.start(folder.resolve("kafka"), port);
        RecordId lastOfB = publish("b", 30);

        assertThat(List.of(lost(lastOfA), lost(lastOfB))).containsExactly(true, false);
        assertThat(readAsASink(30)).hasSize(30);
        try (LocalFlink flink = jobs()) {
            Receiver.decoded(Receiver.since(kafka, List.of(Topic.RUNS), 0), Snapshot.class)
                    .filter(snapshot -> snapshot instanceof RunResult run
                            && run.id().equals("b")
                            && run.status() != RunStatus.RUNNING)
                    .blockFirst(PATIENCE);

            Sender.send(kafka, Flux.just(new Order(Order.Kind.DELETE, "b", "e").at(0, 0)))
                    .blockLast();
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(Receiver.latest(kafka, Topic.FINDINGS, 10))
                            .filteredOn(Order::in)
                            .hasSize(FINDINGS_PARTITIONS));
        }
    }

    @Test
    void jobsThatFailAtEveryRestartAreNeverCalledReady() throws Exception {
        publish("a", 10);
        try (RandomAccessFile file = new RandomAccessFile(segment().toFile(), "rw")) {
            file.seek(file.length() - 8);
            file.writeLong(-1);
        }

        try (LocalFlink flink = jobs()) {
            assertThatThrownBy(() -> flink.awaitWorking(kafka))
                    .hasMessageContainingAll("pgtremor-spikes failed", "corrupt");
        }
    }

    private LocalFlink jobs() throws Exception {
        LocalFlink flink = LocalFlink.start(folder.resolve("flink"));
        try (Cluster cluster = new Cluster(kafka)) {
            for (Jobs job : Jobs.values()) {
                flink.submit(job, kafka, cluster.topicId(job.input()));
            }
        }
        return flink;
    }

    /** Sends a whole run to the first partition, and returns its last record. */
    private RecordId publish(String run, int events) {
        RunStart start = new RunStart(null, Labels.NONE, Parameters.NONE, List.of(), 75, null, RunStart.Origin.LIVE);
        return RecordId.of(Sender.send(kafka, Flux.range(0, events).map(seq -> {
                    Payload data = seq == 0
                            ? start
                            : seq < events - 1 ? Interval.of(seq - 1, seq, 100, 1.0, 0.1) : new RunEnd(0, false);
                    ProducerRecord<byte[], byte[]> record = new Position(run, seq, 0)
                            .carrying(Codec.encode(new Event(run, seq, 1000L * seq, Event.CLIENT, "e", "v", data)));
                    return new ProducerRecord<>(record.topic(), 0, record.key(), record.value(), record.headers());
                }))
                .blockLast());
    }

    /** Reads in a consumer group until that has committed up to an offset. */
    private List<ConsumerRecord<byte[], byte[]>> readAsASink(long endOffset) {
        List<ConsumerRecord<byte[], byte[]>> read = new CopyOnWriteArrayList<>();
        Disposable sink = Receiver.process(
                        kafka,
                        "sink",
                        "one",
                        List.of(Topic.TELEMETRY),
                        batch -> Mono.fromRunnable(() -> read.addAll(batch)))
                .subscribe();
        try (Cluster cluster = new Cluster(kafka)) {
            await().atMost(PATIENCE)
                    .ignoreExceptions()
                    .until(() -> cluster.committed("sink", Topic.TELEMETRY).getOrDefault(0, 0L) == endOffset);
        } finally {
            sink.dispose();
        }
        return read;
    }

    private boolean lost(RecordId record) {
        try (TopicScan scan = new TopicScan(kafka)) {
            return scan.lost(record);
        }
    }

    private Path segment() {
        return folder.resolve("kafka/pgtremor.telemetry-0/00000000000000000000.log");
    }
}
