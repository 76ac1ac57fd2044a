package dev.pgtremor.jobs;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;

/**
 * The connector's source, with two changes.
 *
 * <p>It commits its offsets right after a checkpoint. The connector queues the commit behind a poll that lasts ten seconds
 * on a quiet topic, and replay and status wait for that commit. And it resumes no later than where a log that has lost its
 * end goes on: see {@link CheckpointedSplit}.
 *
 * @param records the deserializer of the connector's source
 */
record PromptSource(KafkaSource<Incoming> kafka, RecordReader records, Properties admin)
        implements Source<Incoming, KafkaPartitionSplit, KafkaSourceEnumState> {
    @Override
    public SourceReader<Incoming, KafkaPartitionSplit> createReader(SourceReaderContext context) throws Exception {
        return new Waking(kafka.createReader(context), records, admin);
    }

    @Override
    public Boundedness getBoundedness() {
        return kafka.getBoundedness();
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context) {
        return kafka.createEnumerator(context);
    }

    @Override
    public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
            SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state) throws IOException {
        return kafka.restoreEnumerator(context, state);
    }

    @Override
    public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
        return new CheckpointedSplit.Serializer(kafka.getSplitSerializer());
    }

    @Override
    public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
        return kafka.getEnumeratorCheckpointSerializer();
    }

    private static final class Waking implements SourceReader<Incoming, KafkaPartitionSplit> {
        private final SourceReader<Incoming, KafkaPartitionSplit> reader;
        private final RecordReader records;
        private final Properties admin;
        private List<KafkaPartitionSplit> splits = List.of();

        Waking(SourceReader<Incoming, KafkaPartitionSplit> reader, RecordReader records, Properties admin) {
            this.records = records;
            this.admin = admin;
            this.reader = reader;
        }

        /** Resuming what is not paused does nothing but end the poll. Without watermarks, nothing is ever paused. */
        @Override
        public void notifyCheckpointComplete(long checkpoint) throws Exception {
            reader.notifyCheckpointComplete(checkpoint);
            reader.pauseOrResumeSplits(
                    List.of(), splits.stream().map(KafkaPartitionSplit::splitId).toList());
        }

        @Override
        public List<KafkaPartitionSplit> snapshotState(long checkpoint) {
            splits = reader.snapshotState(checkpoint);
            return splits.stream().map(records::withTime).toList();
        }

        @Override
        public void notifyCheckpointAborted(long checkpoint) throws Exception {
            reader.notifyCheckpointAborted(checkpoint);
        }

        @Override
        public void start() {
            reader.start();
        }

        @Override
        public InputStatus pollNext(ReaderOutput<Incoming> output) throws Exception {
            return reader.pollNext(output);
        }

        @Override
        public CompletableFuture<Void> isAvailable() {
            return reader.isAvailable();
        }

        @Override
        public void addSplits(List<KafkaPartitionSplit> added) {
            reader.addSplits(added.stream().anyMatch(CheckpointedSplit.class::isInstance) ? validated(added) : added);
        }

        private List<KafkaPartitionSplit> validated(List<KafkaPartitionSplit> restored) {
            List<KafkaPartitionSplit> valid = new ArrayList<>();
            try (Admin kafka = Admin.create(admin)) {
                for (KafkaPartitionSplit split : restored) {
                    if (split instanceof CheckpointedSplit timed) {
                        records.note(timed.getPartition(), timed.readUntilMs());
                        valid.add(timed.validated(kafka));
                    } else {
                        valid.add(split);
                    }
                }
            } catch (ExecutionException e) {
                throw new KafkaException("cannot check the checkpoint's offsets against Kafka", e);
            } catch (InterruptedException e) {
                throw new InterruptException(e);
            }
            return valid;
        }

        @Override
        public void notifyNoMoreSplits() {
            reader.notifyNoMoreSplits();
        }

        @Override
        public void handleSourceEvents(SourceEvent event) {
            reader.handleSourceEvents(event);
        }

        @Override
        public void close() throws Exception {
            reader.close();
        }
    }
}
