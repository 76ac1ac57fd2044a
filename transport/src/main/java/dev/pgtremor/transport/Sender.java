package dev.pgtremor.transport;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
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

    private static final int LISTS_IN_FLIGHT = 8;

    /** Each request wakes the broker and every consumer, which costs as much as some hundred records. */
    private static final String BULK_LINGER_MS = "100";

    private Sender() {}

    /**
     * Sends the records in order through a producer of its own, and emits each one's acknowledgement in that order.
     * The source may block: it is drained on a worker thread.
     */
    public static Flux<RecordMetadata> send(KafkaSettings kafka, Flux<ProducerRecord<byte[], byte[]>> records) {
        return send(() -> producer(kafka.producer()), records);
    }

    static Flux<RecordMetadata> send(
            Callable<Producer<byte[], byte[]>> client, Flux<ProducerRecord<byte[], byte[]>> records) {
        return through(
                client,
                producer -> records.subscribeOn(Schedulers.boundedElastic())
                        .flatMapSequential(record -> acknowledged(producer, List.of(record)), IN_FLIGHT, 1)
                        .map(one -> one.get(0)));
    }

    /** The same for records that come by the thousand, in lists that are not empty. It spares a change of threads for each. */
    public static Flux<List<RecordMetadata>> sendInBulk(
            KafkaSettings kafka, Flux<List<ProducerRecord<byte[], byte[]>>> lists) {
        Properties settings = kafka.producer();
        settings.put("linger.ms", BULK_LINGER_MS);
        return sendInBulk(() -> producer(settings), lists);
    }

    static Flux<List<RecordMetadata>> sendInBulk(
            Callable<Producer<byte[], byte[]>> client, Flux<List<ProducerRecord<byte[], byte[]>>> lists) {
        return through(
                client,
                producer -> lists.subscribeOn(Schedulers.boundedElastic())
                        .flatMapSequential(list -> acknowledged(producer, list), LISTS_IN_FLIGHT, 1));
    }

    private static Producer<byte[], byte[]> producer(Properties settings) {
        return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
    }

    private static <T> Flux<T> through(
            Callable<Producer<byte[], byte[]>> client, Function<Producer<byte[], byte[]>, Flux<T>> sending) {
        return Flux.using(client, sending, producer -> producer.close(Duration.ZERO))
                .subscribeOn(Schedulers.boundedElastic());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // the callback has the outcome
    private static Mono<List<RecordMetadata>> acknowledged(
            Producer<byte[], byte[]> producer, List<ProducerRecord<byte[], byte[]>> records) {
        return Mono.create(sink -> {
            List<RecordMetadata> taken = new ArrayList<>();
            AtomicBoolean failed = new AtomicBoolean();
            Callback collecting = (metadata, error) -> {
                if (error == null) {
                    // Only the producer's own thread reports a success.
                    taken.add(metadata);
                    if (taken.size() == records.size()) {
                        sink.success(taken);
                    }
                } else if (!failed.getAndSet(true)) {
                    sink.error(error);
                }
            };
            for (int i = 0; i < records.size() && !failed.get(); i++) {
                producer.send(records.get(i), collecting);
            }
        });
    }
}
