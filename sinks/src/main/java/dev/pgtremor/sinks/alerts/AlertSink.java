package dev.pgtremor.sinks.alerts;

import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.transport.Backoff;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Quiet;
import dev.pgtremor.transport.Receiver;
import dev.pgtremor.transport.Rejection;
import dev.pgtremor.transport.Topic;
import dev.pgtremor.transport.TopicScan;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Tells one receiver of each episode once, and of its end.
 *
 * <p>It has a consumer group of its own, so while its receiver is away only its own alerts wait. An alert comes twice
 * only if this process dies between the receiver's answer and the note in the ledger, or if that answer is lost.
 */
public final class AlertSink {
    /** A receiver's consumer group is this and its name. */
    public static final String GROUP_PREFIX = "pgtremor.alerts.";

    private static final Duration STORM_PAUSE = Duration.ofSeconds(15);

    private final KafkaSettings kafka;
    private final String group;
    private final Dispatcher dispatcher;

    /** Keeps its ledger in the folder. A receiver that is new to it hears only of what is published from now on. */
    public AlertSink(KafkaSettings kafka, Recipient recipient, Path folder, Function<Finding, @Nullable String> links) {
        this.kafka = kafka;
        group = GROUP_PREFIX + recipient.name();
        dispatcher = new Dispatcher(recipient, LedgerFile.of(recipient, folder), links, Clock.systemUTC(), STORM_PAUSE);
    }

    /** Runs until it is cancelled, as the named member of its consumer group. */
    public Mono<Void> run(String member) {
        return Mono.fromRunnable(() -> dispatcher.resume(new GroupHistory()))
                .subscribeOn(Schedulers.boundedElastic())
                .then(Receiver.process(kafka, group, member, List.of(Topic.FINDINGS), this::tell))
                .retryWhen(Backoff.forever("read findings for " + group));
    }

    private Mono<Void> tell(List<ConsumerRecord<byte[], byte[]>> batch) {
        return dispatcher
                .dispatch(batch.stream().flatMap(AlertSink::arrival).toList())
                .collectList()
                .flatMap(refused -> Rejection.send(kafka, refused)
                        .doOnSuccess(sent -> dispatcher.metrics().batchDone(batch.size(), refused.size())));
    }

    private final class GroupHistory implements Dispatcher.History {
        @Override
        public boolean exists() {
            return !committed().isEmpty();
        }

        @Override
        public void forEachDone(Consumer<Dispatcher.Arrival> action) {
            try (TopicScan scan = new TopicScan(kafka)) {
                scan.before(
                        Topic.FINDINGS, committed(), record -> arrival(record).forEach(action));
            }
        }

        private Map<Integer, Long> committed() {
            try (Cluster cluster = new Cluster(kafka)) {
                return cluster.committed(group, Topic.FINDINGS);
            }
        }
    }

    /** A record that cannot be read is passed over, because the InfluxDB sink rejects it. */
    private static Stream<Dispatcher.Arrival> arrival(ConsumerRecord<byte[], byte[]> record) {
        return Receiver.read(record.value(), Snapshot.class).orElse(null) instanceof Finding finding
                ? Stream.of(new Dispatcher.Arrival(finding, Quiet.in(record), record.timestamp()))
                : Stream.empty();
    }
}
