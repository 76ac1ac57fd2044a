package dev.pgtremor.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.producer.MockProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;

class SenderTest {
    private final MockProducer<byte[], byte[]> producer =
            new MockProducer<>(false, null, new ByteArraySerializer(), new ByteArraySerializer());

    @Test
    void aRecordIsEmittedOnlyOnceKafkaHasAcknowledgedIt() {
        List<Long> offsets = new CopyOnWriteArrayList<>();
        CompletableFuture<Void> sent = Sender.send(() -> producer, records(2))
                .doOnNext(one -> offsets.add(one.offset()))
                .then()
                .toFuture();
        await().until(() -> producer.history().size() == 2);
        assertThat(offsets).isEmpty();

        producer.completeNext();
        producer.completeNext();

        assertThat(sent).succeedsWithin(Duration.ofSeconds(10));
        assertThat(offsets).containsExactly(0L, 1L);
        assertThat(producer.closed()).isTrue();
    }

    @Test
    void oneRefusedRecordFailsItsWholeList() {
        CompletableFuture<Long> sent =
                Sender.sendInBulk(() -> producer, records(3).buffer()).count().toFuture();
        await().until(() -> producer.history().size() == 3);

        producer.completeNext();
        producer.errorNext(new KafkaException("refused"));

        assertThat(sent).failsWithin(Duration.ofSeconds(10)).withThrowableThat().withMessageContaining("refused");
        assertThat(producer.closed()).isTrue();
    }

    @Test
    void aSilentKafkaStopsTheSourceFromBeingRead() {
        AtomicLong asked = new AtomicLong();
        Disposable sending = Sender.send(() -> producer, records(100_000).doOnRequest(asked::addAndGet))
                .subscribe();
        await().until(() -> asked.get() > 0 && producer.history().size() == asked.get());
        sending.dispose();

        assertThat(asked).hasValueLessThan(10_000);
    }

    private static Flux<ProducerRecord<byte[], byte[]>> records(int count) {
        return Flux.range(0, count).map(seq -> new Position("run", seq, 0).carrying(new byte[0]));
    }
}
