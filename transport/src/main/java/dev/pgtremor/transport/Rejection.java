package dev.pgtremor.transport;

import dev.pgtremor.core.codec.Codec;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A record of the rejected topic.
 *
 * @param origin where it came from, such as "pgtremor.telemetry-0@17"
 * @param content what could not be read or stored
 */
public record Rejection(String origin, String reason, String content) {
    /** Keeps a rejection under Kafka's limit on a record, even if every character must be escaped. */
    private static final int LONGEST_TEXT = 64 * 1024;

    public Rejection {
        reason = reason.substring(0, Math.min(reason.length(), LONGEST_TEXT));
        content = content.substring(0, Math.min(content.length(), LONGEST_TEXT));
    }

    public static String originOf(ConsumerRecord<?, ?> record) {
        return record.topic() + "-" + record.partition() + "@" + record.offset();
    }

    public static Mono<Void> send(KafkaSettings kafka, List<Rejection> rejections) {
        return rejections.isEmpty()
                ? Mono.empty()
                : Sender.send(
                                kafka,
                                Flux.fromIterable(rejections)
                                        .map(rejection -> new ProducerRecord<>(
                                                Topic.REJECTED.topicName(), Codec.encode(rejection))))
                        .then();
    }
}
