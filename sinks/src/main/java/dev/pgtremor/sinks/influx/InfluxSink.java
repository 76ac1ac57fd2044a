package dev.pgtremor.sinks.influx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.transport.Group;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Receiver;
import dev.pgtremor.transport.Rejection;
import dev.pgtremor.transport.Sender;
import dev.pgtremor.transport.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/**
 * Stores the topics in InfluxDB, at least once. A point's series and time depend only on its record, so twice is the
 * same as once. While InfluxDB is away it waits; points are lost only if that outlasts the topics' retention.
 */
public final class InfluxSink {
    private static final Logger LOG = LoggerFactory.getLogger(InfluxSink.class);

    private final KafkaSettings kafka;
    private final Influx influx;

    public InfluxSink(KafkaSettings kafka, Influx influx) {
        this.kafka = kafka;
        this.influx = influx;
    }

    /** Runs until it is cancelled, as the named member of its consumer group. */
    public Mono<Void> run(String member) {
        return Receiver.process(kafka, Group.INFLUXDB_SINK.id(), member, Group.INFLUXDB_SINK.topics(), this::store)
                .retryWhen(forever("read from Kafka"));
    }

    private Mono<Void> store(List<ConsumerRecord<byte[], byte[]>> batch) {
        List<String> lines = new ArrayList<>();
        List<Rejection> unreadable = new ArrayList<>();
        batch.forEach(record -> convert(record, lines, unreadable));
        return Mono.fromCallable(() -> influx.write(lines))
                .subscribeOn(Schedulers.boundedElastic())
                .retryWhen(forever("write to InfluxDB"))
                .map(refused -> Stream.concat(
                                unreadable.stream(),
                                refused.stream().map(point -> new Rejection("influxdb", point.reason(), point.line())))
                        .map(Rejection::toRecord)
                        .toList())
                .filter(rejections -> !rejections.isEmpty())
                .flatMapMany(rejections -> Sender.send(kafka, Flux.fromIterable(rejections)))
                .then();
    }

    private static void convert(ConsumerRecord<byte[], byte[]> record, List<String> lines, List<Rejection> unreadable) {
        byte[] value = requireNonNullElse(record.value(), new byte[0]);
        boolean telemetry = record.topic().equals(Topic.TELEMETRY.topicName());
        try {
            lines.addAll(
                    telemetry
                            ? Schema.points(Codec.decode(value, Event.class))
                            : Schema.points(Codec.decode(value, Snapshot.class)));
        } catch (UnreadableException e) {
            // The spike job reads the same telemetry, and rejects it already.
            if (!telemetry) {
                unreadable.add(new Rejection(Rejection.originOf(record), e.reason(), new String(value, UTF_8)));
            }
        }
    }

    private static Retry forever(String attempt) {
        return Retry.backoff(Long.MAX_VALUE, Duration.ofMillis(200))
                .maxBackoff(Duration.ofSeconds(5))
                .doBeforeRetry(signal ->
                        LOG.warn("cannot {}, and will try again: {}", attempt, Failure.reason(signal.failure())));
    }
}
