package dev.pgtremor.producers.publishing;

import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Sender;
import dev.pgtremor.transport.Topic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import reactor.core.publisher.Flux;

/** What publishing needs of Kafka. Every method fails if Kafka does not answer. */
interface Destination {
    /** The id of the telemetry topic. It changes when the topic is made anew. */
    String topicId();

    /** Sends the records in order, and emits their acknowledgements in that order. */
    Flux<RecordMetadata> send(Flux<ProducerRecord<byte[], byte[]>> records);

    record Kafka(KafkaSettings settings) implements Destination {
        @Override
        public String topicId() {
            try (Cluster cluster = new Cluster(settings)) {
                return cluster.topicId(Topic.TELEMETRY);
            }
        }

        @Override
        public Flux<RecordMetadata> send(Flux<ProducerRecord<byte[], byte[]>> records) {
            return Sender.send(settings, records);
        }
    }
}
