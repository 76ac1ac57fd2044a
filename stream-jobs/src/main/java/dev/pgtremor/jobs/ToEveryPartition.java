package dev.pgtremor.jobs;

import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;

/** Copies a record that is meant for every partition of its topic, and passes all others on. */
final class ToEveryPartition implements FlatMapFunction<Outgoing, Outgoing> {
    private static final long serialVersionUID = 1;

    private final Properties admin;

    ToEveryPartition(Properties admin) {
        this.admin = admin;
    }

    /** Kafka is asked each time: such records are rare, and a topic may get more partitions while the job runs. */
    @Override
    public void flatMap(Outgoing record, Collector<Outgoing> out) throws ExecutionException, InterruptedException {
        if (record.partition() != Outgoing.EVERY_PARTITION) {
            out.collect(record);
            return;
        }
        try (Admin kafka = Admin.create(admin)) {
            for (TopicDescription topic : kafka.describeTopics(List.of(record.topic()))
                    .allTopicNames()
                    .get()
                    .values()) {
                topic.partitions()
                        .forEach(info -> out.collect(new Outgoing(
                                record.topic(),
                                record.key(),
                                record.quiet(),
                                record.value(),
                                record.order(),
                                info.partition())));
            }
        }
    }
}
