package dev.pgtremor.transport;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads some of what the topics hold now, in no consumer group. Every method blocks, and fails if Kafka does not answer. */
public final class TopicScan implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private final KafkaSettings kafka;
    private final Consumer<byte[], byte[]> consumer;

    /** What to do with each record. */
    public interface Action {
        void accept(ConsumerRecord<byte[], byte[]> record);
    }

    public TopicScan(KafkaSettings kafka) {
        this.kafka = kafka;
        Properties settings = kafka.consumer();
        settings.put("fetch.max.wait.ms", "0");
        // A broker returns one batch even if it is larger, and a look at a single record needs no more.
        settings.put("max.partition.fetch.bytes", "65536");
        consumer = Receiver.consumer(settings);
    }

    /** Reads the last few records of each of a topic's partitions. */
    public void last(Topic topic, int count, Action action) {
        translating(() -> {
            for (TopicPartition partition : Receiver.partitions(consumer, topic)) {
                long end = end(partition);
                read(partition, end - count, end, action);
            }
        });
    }

    /** Reads the records before the given offsets, which are by partition. */
    public void before(Topic topic, Map<Integer, Long> offsets, Action action) {
        translating(() -> offsets.forEach(
                (partition, end) -> read(new TopicPartition(topic.topicName(), partition), 0, end, action)));
    }

    /** Whether Kafka has lost a record that it acknowledged. One that has expired is not lost. */
    public boolean lost(RecordId id) {
        TopicPartition partition = new TopicPartition(id.topic(), id.partition());
        AtomicBoolean accountedFor = new AtomicBoolean();
        translating(() -> {
            accountedFor.set(id.offset() < start(partition));
            read(
                    partition,
                    id.offset(),
                    id.offset() + 1,
                    record -> accountedFor.set(record.timestamp() == id.timestampMs()));
        });
        return !accountedFor.get();
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }

    private void read(TopicPartition partition, long from, long to, Action action) {
        long end = Math.min(to, end(partition));
        long position = Math.max(from, start(partition));
        if (position >= end) {
            return;
        }
        consumer.seek(partition, position);
        while (position < end) {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(TIMEOUT)) {
                if (record.offset() < end) {
                    action.accept(record);
                }
            }
            long reached = consumer.position(partition, TIMEOUT);
            if (reached == position) {
                throw new TimeoutException("no record of " + partition + " came");
            }
            position = reached;
        }
    }

    /** Also makes it the partition that is read. */
    private long end(TopicPartition partition) {
        consumer.assign(List.of(partition));
        return requireNonNull(consumer.endOffsets(List.of(partition), TIMEOUT).get(partition));
    }

    private long start(TopicPartition partition) {
        return requireNonNull(
                consumer.beginningOffsets(List.of(partition), TIMEOUT).get(partition));
    }

    private void translating(Runnable step) {
        try {
            step.run();
        } catch (KafkaException e) {
            throw KafkaErrors.of(kafka, e);
        }
    }
}
