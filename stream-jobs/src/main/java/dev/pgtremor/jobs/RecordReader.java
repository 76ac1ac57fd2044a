package dev.pgtremor.jobs;

import java.util.HashMap;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Turns Kafka's records into the jobs' input, and notes the latest time in each partition. Each task has its own copy. */
final class RecordReader implements KafkaRecordDeserializationSchema<Incoming> {
    private static final long serialVersionUID = 1;

    /** A job reads one topic, so the partition's number is enough. */
    private final HashMap<Integer, Long> readUntilMs = new HashMap<>();

    @Override
    public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Incoming> out) {
        note(record.partition(), record.timestamp());
        out.collect(Incoming.of(record));
    }

    @Override
    public TypeInformation<Incoming> getProducedType() {
        return TypeInformation.of(Incoming.class);
    }

    void note(int partition, long timeMs) {
        readUntilMs.merge(partition, timeMs, Math::max);
    }

    /** The split as it goes into a checkpoint. */
    KafkaPartitionSplit withTime(KafkaPartitionSplit split) {
        Long timeMs = readUntilMs.get(split.getPartition());
        return timeMs == null ? split : new CheckpointedSplit(split, timeMs);
    }
}
