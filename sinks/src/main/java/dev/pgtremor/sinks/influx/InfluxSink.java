package dev.pgtremor.sinks.influx;

import dev.pgtremor.sinks.SinkMetrics;
import dev.pgtremor.transport.Backoff;
import dev.pgtremor.transport.Group;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Receiver;
import dev.pgtremor.transport.Rejection;
import reactor.core.publisher.Mono;

/**
 * Stores the topics in InfluxDB, at least once. A point's series and time depend only on its record, so twice is the same
 * as once. While InfluxDB is away it waits; points are lost only if that outlasts the topics' retention.
 */
public final class InfluxSink {
    static final SinkMetrics METRICS = new SinkMetrics("influxdb-sink");

    private final KafkaSettings kafka;
    private final Storing storing;

    public InfluxSink(KafkaSettings kafka, Influx influx) {
        this.kafka = kafka;
        storing = new Storing(influx);
    }

    /** Runs until it is cancelled, as the named member of its consumer group. */
    public Mono<Void> run(String member) {
        return Receiver.process(
                        kafka,
                        Group.INFLUXDB_SINK.id(),
                        member,
                        Group.INFLUXDB_SINK.topics(),
                        batch -> storing.store(batch)
                                .flatMap(refused -> Rejection.send(kafka, refused)
                                        .doOnSuccess(sent -> METRICS.batchDone(batch.size(), refused.size()))))
                .retryWhen(Backoff.forever("read from Kafka"));
    }
}
