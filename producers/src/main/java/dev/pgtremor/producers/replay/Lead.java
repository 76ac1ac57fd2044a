package dev.pgtremor.producers.replay;

import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.Group;
import dev.pgtremor.transport.Topic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.RecordMetadata;

/** How far a replay is ahead of the sink. Kafka is asked only when what is known already leaves no room. */
final class Lead {
    /** A live run's events queue behind a replay's. The sink works this many off in well under a second. */
    private static final int LONGEST = 20_000;

    private final Cluster cluster;

    /** By partition of the telemetry topic, the offset after the latest record that was sent. */
    private final Map<Integer, Long> sent = new HashMap<>();

    private Map<Integer, Long> stored = Map.of();

    Lead(Cluster cluster) {
        this.cluster = cluster;
    }

    synchronized void sent(List<RecordMetadata> records) {
        records.forEach(record -> sent.put(record.partition(), record.offset() + 1));
    }

    /** As far as is known. */
    synchronized boolean leavesRoom() {
        long ahead = 0;
        for (Map.Entry<Integer, Long> end : sent.entrySet()) {
            ahead += Math.max(0, end.getValue() - stored.getOrDefault(end.getKey(), 0L));
        }
        return ahead < LONGEST;
    }

    /** Blocks for Kafka's answer. */
    boolean leavesRoomNow() {
        Map<Integer, Long> now = cluster.committed(Group.INFLUXDB_SINK, Topic.TELEMETRY);
        synchronized (this) {
            stored = now;
        }
        return leavesRoom();
    }
}
