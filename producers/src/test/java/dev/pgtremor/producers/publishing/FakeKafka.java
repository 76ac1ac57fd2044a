package dev.pgtremor.producers.publishing;

import dev.pgtremor.transport.Position;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import reactor.core.publisher.Flux;

/** One partition in memory, which can fail and lose its records. */
final class FakeKafka implements Destination {
    final List<ProducerRecord<byte[], byte[]>> log = new CopyOnWriteArrayList<>();
    volatile String topicId = "first";

    /** A record is refused while the log holds this many. */
    volatile int capacity = Integer.MAX_VALUE;

    volatile int refusals;

    @Override
    public String topicId() {
        return topicId;
    }

    @Override
    public Flux<RecordMetadata> send(Flux<ProducerRecord<byte[], byte[]>> records) {
        return records.map(record -> {
            if (log.size() >= capacity) {
                refusals++;
                throw new KafkaException("refused");
            }
            log.add(record);
            return new RecordMetadata(new TopicPartition(record.topic(), 0), log.size() - 1, 0, 0, 0, 0);
        });
    }

    List<Long> sequenceNumbers() {
        return log.stream().map(record -> Position.in(record.headers()).seq()).toList();
    }
}
