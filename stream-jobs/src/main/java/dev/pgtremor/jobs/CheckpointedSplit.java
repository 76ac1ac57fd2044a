package dev.pgtremor.jobs;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A job's place in a partition, with the time of the latest record that it has read there.
 *
 * <p>An offset alone is not enough. A broker that loses the end of its log gives the same offsets to new records, and a
 * job that resumed at its offset would skip them in silence. New records have later times, so they can be told apart.
 */
final class CheckpointedSplit extends KafkaPartitionSplit {
    private static final Logger LOG = LoggerFactory.getLogger(CheckpointedSplit.class);

    private final long readUntilMs;

    CheckpointedSplit(KafkaPartitionSplit split, long readUntilMs) {
        super(split.getTopicPartition(), split.getStartingOffset());
        this.readUntilMs = readUntilMs;
    }

    long readUntilMs() {
        return readUntilMs;
    }

    /** The split to resume from: this one, unless the log has been cut before its offset. */
    KafkaPartitionSplit validated(Admin kafka) throws ExecutionException, InterruptedException {
        // The end first, so that a record which comes between the two questions is not passed over.
        long end = offset(kafka, OffsetSpec.latest());
        long firstNew = offset(kafka, OffsetSpec.forTimestamp(readUntilMs + 1));
        long resume = firstNew < 0 ? end : Math.min(end, firstNew);
        if (resume >= getStartingOffset()) {
            return this;
        }
        LOG.warn(
                "{} has lost its end, so the job goes back from offset {} to {}",
                splitId(),
                getStartingOffset(),
                resume);
        return new KafkaPartitionSplit(getTopicPartition(), resume);
    }

    private long offset(Admin kafka, OffsetSpec which) throws ExecutionException, InterruptedException {
        return kafka.listOffsets(Map.of(getTopicPartition(), which))
                .partitionResult(getTopicPartition())
                .get()
                .offset();
    }

    /** Version 1000 holds the time, or -1, before the connector's own version and bytes. Lower ones are the connector's alone. */
    record Serializer(SimpleVersionedSerializer<KafkaPartitionSplit> connector)
            implements SimpleVersionedSerializer<KafkaPartitionSplit> {
        private static final int WITH_TIME = 1000;

        @Override
        public int getVersion() {
            return WITH_TIME;
        }

        @Override
        public byte[] serialize(KafkaPartitionSplit split) throws IOException {
            byte[] plain = connector.serialize(split);
            return ByteBuffer.allocate(Long.BYTES + Integer.BYTES + plain.length)
                    .putLong(split instanceof CheckpointedSplit timed ? timed.readUntilMs : -1)
                    .putInt(connector.getVersion())
                    .put(plain)
                    .array();
        }

        @Override
        public KafkaPartitionSplit deserialize(int version, byte[] bytes) throws IOException {
            if (version < WITH_TIME) {
                return connector.deserialize(version, bytes);
            }
            ByteBuffer stored = ByteBuffer.wrap(bytes);
            long timeMs = stored.getLong();
            int connectorVersion = stored.getInt();
            KafkaPartitionSplit split =
                    connector.deserialize(connectorVersion, Arrays.copyOfRange(bytes, stored.position(), bytes.length));
            return timeMs < 0 ? split : new CheckpointedSplit(split, timeMs);
        }
    }
}
