package dev.pgtremor.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.transport.Group;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Quiet;
import dev.pgtremor.transport.Topic;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.producer.ProducerRecord;

/** The jobs' way in from Kafka, and back out. */
final class Connectors {
    private Connectors() {}

    /** Without a checkpoint a job has no state, so it starts from the beginning, whatever its group once committed. */
    static DataStream<Incoming> read(StreamExecutionEnvironment flink, KafkaSettings kafka, Group group) {
        RecordReader records = new RecordReader();
        KafkaSource<Incoming> source = KafkaSource.<Incoming>builder()
                .setProperties(kafka.consumer())
                .setGroupId(group.id())
                .setClientIdPrefix(group.id())
                .setTopics(group.topics().stream().map(Topic::topicName).toList())
                .setStartingOffsets(OffsetsInitializer.earliest())
                .setProperty("register.consumer.metrics", "false")
                // A job that is stopped waits for its last fetch to come back.
                .setProperty("fetch.max.wait.ms", "1500")
                // Four polls can wait for the task. Larger ones would outlive a young collection.
                .setProperty("max.poll.records", "500")
                .setDeserializer(records)
                .build();
        return flink.fromSource(
                        new PromptSource(source, records, kafka.admin()),
                        WatermarkStrategy.noWatermarks(),
                        "kafka",
                        source.getProducedType())
                .uid("source");
    }

    /** At least once: a transaction would hold each finding back until the next checkpoint. */
    static void write(DataStream<Outgoing> records, KafkaSettings kafka) {
        records.flatMap(new ToEveryPartition(kafka.admin()))
                .uid("every-partition")
                .name("every-partition")
                .transform("gather", records.getType(), new Gathering())
                .uid("gather")
                .sinkTo(KafkaSink.<Outgoing>builder()
                        .setKafkaProducerConfig(kafka.producer())
                        .setProperty("register.producer.metrics", "false")
                        .setProperty("linger.ms", "0")
                        .setDeliveryGuarantee(DeliveryGuarantee.AT_LEAST_ONCE)
                        .setRecordSerializer(new Writing())
                        .build())
                .uid("sink")
                .name("kafka");
    }

    private static final class Writing implements KafkaRecordSerializationSchema<Outgoing> {
        private static final long serialVersionUID = 1;

        /** Leaves the timestamp to the producer. Retention goes by it, so it must be the time of publishing. */
        @Override
        public ProducerRecord<byte[], byte[]> serialize(Outgoing record, KafkaSinkContext context, Long timestamp) {
            Integer partition = record.partition() < 0 ? null : record.partition();
            ProducerRecord<byte[], byte[]> plain =
                    new ProducerRecord<>(record.topic(), partition, record.key().getBytes(UTF_8), record.value());
            return Order.mark(Quiet.mark(plain, record.quiet()), record.order());
        }
    }
}
