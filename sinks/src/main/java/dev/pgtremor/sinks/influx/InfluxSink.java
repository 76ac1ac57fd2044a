package dev.pgtremor.sinks.influx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.sinks.Retries;
import dev.pgtremor.transport.Group;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Receiver;
import dev.pgtremor.transport.Rejection;
import dev.pgtremor.transport.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Stores the topics in InfluxDB, at least once. A point's series and time depend only on its record, so twice is the
 * same as once. While InfluxDB is away it waits; points are lost only if that outlasts the topics' retention.
 */
public final class InfluxSink {

    private final KafkaSettings kafka;
    private final Influx influx;

    public InfluxSink(KafkaSettings kafka, Influx influx) {
        this.kafka = kafka;
        this.influx = influx;
    }

    /** Runs until it is cancelled, as the named member of its consumer group. */
    public Mono<Void> run(String member) {
        return Receiver.process(kafka, Group.INFLUXDB_SINK.id(), member, Group.INFLUXDB_SINK.topics(), this::store)
                .retryWhen(Retries.forever("read from Kafka"));
    }

    private Mono<Void> store(List<ConsumerRecord<byte[], byte[]>> batch) {
        List<String> lines = new ArrayList<>();
        List<Rejection> unreadable = new ArrayList<>();
        batch.forEach(record -> convert(record, lines, unreadable));
        return Mono.fromCallable(() -> influx.write(lines))
                .subscribeOn(Schedulers.boundedElastic())
                .retryWhen(Retries.forever("write to InfluxDB"))
                .flatMap(refused -> Rejection.send(
                        kafka,
                        Stream.concat(
                                        unreadable.stream(),
                                        refused.stream()
                                                .map(point -> new Rejection("influxdb", point.reason(), point.line())))
                                .toList()));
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
            // The other two topics have a job that rejects this record already.
            if (record.topic().equals(Topic.FINDINGS.topicName())) {
                unreadable.add(new Rejection(Rejection.originOf(record), e.reason(), new String(value, UTF_8)));
            }
        }
    }
}
