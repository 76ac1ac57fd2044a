package dev.pgtremor.transport;

import static java.util.Objects.requireNonNull;

import org.apache.kafka.clients.producer.RecordMetadata;

/**
 * Identifies a record that Kafka has acknowledged. The offset alone does not: after a broker has lost the end of its log,
 * other records take the same offsets, but never at the same time.
 */
public record RecordId(String topic, int partition, long offset, long timestampMs) {
    public RecordId {
        requireNonNull(topic, "topic is missing");
    }

    public static RecordId of(RecordMetadata acknowledgement) {
        return new RecordId(
                acknowledgement.topic(),
                acknowledgement.partition(),
                acknowledgement.offset(),
                acknowledgement.timestamp());
    }
}
