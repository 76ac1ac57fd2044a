package dev.pgtremor.producers.publishing;

import dev.pgtremor.transport.Backoff;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.Gap;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Receiver;
import dev.pgtremor.transport.RecordId;
import dev.pgtremor.transport.Rejection;
import dev.pgtremor.transport.Sender;
import dev.pgtremor.transport.Topic;
import dev.pgtremor.transport.TopicScan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What publishing needs of Kafka. Every method fails if Kafka does not answer. */
interface Destination {
    /** The id of the telemetry topic. It changes when the topic is made anew. */
    String topicId();

    /** Sends the records in order, and emits their acknowledgements in that order. */
    Flux<RecordMetadata> send(Flux<ProducerRecord<byte[], byte[]>> records);

    /** The same, where a record waits this long for others to share its request. */
    default Destination lingering(Duration linger) {
        return this;
    }

    /** Those of the records that Kafka acknowledged, and has lost since. */
    List<RecordId> lost(List<RecordId> records);

    /** The gaps that the spike job has reported so far. */
    List<Gap> reportedGaps();

    /** The same, and every later one. Never completes. */
    Flux<Gap> followGaps();

    record Kafka(KafkaSettings settings) implements Destination {
        /** Bounds the time that a look at a flooded rejected topic takes. */
        private static final int MOST_REJECTIONS_READ = 20_000;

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

        @Override
        public Destination lingering(Duration linger) {
            Map<String, String> properties = new HashMap<>(settings.properties());
            properties.putIfAbsent("linger.ms", String.valueOf(linger.toMillis()));
            return new Kafka(new KafkaSettings(settings.bootstrapServers(), properties));
        }

        @Override
        public List<RecordId> lost(List<RecordId> records) {
            try (TopicScan scan = new TopicScan(settings)) {
                return records.stream().filter(scan::lost).toList();
            }
        }

        @Override
        public List<Gap> reportedGaps() {
            List<Gap> gaps = new ArrayList<>();
            try (TopicScan scan = new TopicScan(settings)) {
                scan.last(
                        Topic.REJECTED,
                        MOST_REJECTIONS_READ,
                        record -> gapIn(record).ifPresent(gaps::add));
            }
            return gaps;
        }

        @Override
        public Flux<Gap> followGaps() {
            return Receiver.since(settings, List.of(Topic.REJECTED), 0)
                    .concatMap(record -> Mono.justOrEmpty(gapIn(record)))
                    .retryWhen(Backoff.forever("look for gaps"));
        }

        private static Optional<Gap> gapIn(ConsumerRecord<byte[], byte[]> record) {
            return Receiver.read(record.value(), Rejection.class).flatMap(Gap::in);
        }
    }
}
