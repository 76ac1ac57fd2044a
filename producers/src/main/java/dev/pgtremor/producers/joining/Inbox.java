package dev.pgtremor.producers.joining;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.transport.Backoff;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Receiver;
import dev.pgtremor.transport.Rejection;
import dev.pgtremor.transport.Sender;
import dev.pgtremor.transport.Topic;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** The messages of the inbox topic that are about one run's name. */
public final class Inbox {
    static final Retry RETRY = Backoff.forever("use the inbox topic");

    private final KafkaSettings kafka;
    private final String name;

    Inbox(KafkaSettings kafka, String name) {
        this.kafka = kafka;
        this.name = name;
    }

    /** Fails if Kafka does not answer. */
    public static Inbox open(KafkaSettings kafka, String name) {
        try (Cluster cluster = new Cluster(kafka)) {
            cluster.topicId(Topic.INBOX);
        }
        return new Inbox(kafka, name);
    }

    String name() {
        return name;
    }

    /** Those that come from now on. One that cannot be read goes to the rejected topic. */
    Flux<Letter> letters() {
        return Receiver.newOfKey(kafka, Topic.INBOX, name).retryWhen(RETRY).concatMap(this::decode);
    }

    private Mono<Letter> decode(ConsumerRecord<byte[], byte[]> record) {
        byte[] value = requireNonNullElse(record.value(), new byte[0]);
        try {
            return Mono.just(Codec.decode(value, Letter.class));
        } catch (UnreadableException e) {
            Rejection rejection = new Rejection(Rejection.originOf(record), e.reason(), new String(value, UTF_8));
            return Rejection.send(kafka, List.of(rejection)).onErrorComplete().then(Mono.empty());
        }
    }

    /** Completes when Kafka has them all. */
    Mono<Void> send(Flux<Letter> letters) {
        return Sender.send(
                        kafka,
                        letters.map(letter -> new ProducerRecord<>(
                                Topic.INBOX.topicName(), name.getBytes(UTF_8), Codec.encode(letter))))
                .then();
    }
}
