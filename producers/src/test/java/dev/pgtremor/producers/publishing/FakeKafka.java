package dev.pgtremor.producers.publishing;

import dev.pgtremor.transport.Gap;
import dev.pgtremor.transport.Position;
import dev.pgtremor.transport.RecordId;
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
    final List<Gap> gaps = new CopyOnWriteArrayList<>();

    /** Each record's id, in the order of the log. */
    private final List<RecordId> ids = new CopyOnWriteArrayList<>();

    private long clockMs;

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
            RecordMetadata taken =
                    new RecordMetadata(new TopicPartition(record.topic(), 0), log.size() - 1, 0, ++clockMs, 0, 0);
            ids.add(RecordId.of(taken));
            return taken;
        });
    }

    @Override
    public List<RecordId> lost(List<RecordId> records) {
        return records.stream().filter(id -> !ids.contains(id)).toList();
    }

    @Override
    public List<Gap> reportedGaps() {
        return gaps;
    }

    @Override
    public Flux<Gap> followGaps() {
        return Flux.never();
    }

    /** Loses all but the first records, as in a power cut. */
    void truncate(int kept) {
        log.subList(kept, log.size()).clear();
        ids.subList(kept, ids.size()).clear();
    }

    List<Position> positions() {
        return log.stream().map(record -> Position.in(record.headers())).toList();
    }

    List<Long> sequenceNumbers() {
        return log.stream().map(record -> Position.in(record.headers()).seq()).toList();
    }
}
