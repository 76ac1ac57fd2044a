package dev.pgtremor.transport;

import java.time.Duration;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** A Flux into Kafka. */
public final class Sender {
    /** Enough to fill several batches; beyond it, the source is simply not asked for more. */
    private static final int IN_FLIGHT = 2048;

    private Sender() {}

    /**
     * Sends the records in order through a producer of its own, and emits each one's acknowledgement in that order.
     * The source may block: it is drained on a worker thread.
     */
    public static Flux<RecordMetadata> send(KafkaSettings kafka, Flux<ProducerRecord<byte[], byte[]>> records) {
        return Flux.using(
                        () -> new KafkaProducer<>(
                                kafka.producer(), new ByteArraySerializer(), new ByteArraySerializer()),
                        producer -> records.subscribeOn(Schedulers.boundedElastic())
                                .flatMapSequential(record -> acknowledged(producer, record), IN_FLIGHT),
                        producer -> producer.close(Duration.ZERO))
                .subscribeOn(Schedulers.boundedElastic());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the callback has the outcome
    private static Mono<RecordMetadata> acknowledged(
            KafkaProducer<byte[], byte[]> producer, ProducerRecord<byte[], byte[]> record) {
        return Mono.create(sink -> producer.send(record, (metadata, error) -> {
            if (error == null) {
                sink.success(metadata);
            } else {
                sink.error(error);
            }
        }));
    }
}
