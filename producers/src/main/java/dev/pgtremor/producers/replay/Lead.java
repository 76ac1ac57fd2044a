package dev.pgtremor.producers.replay;

import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.Group;
import dev.pgtremor.transport.RecordId;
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

    /** By partition of the telemetry topic, the latest record that was sent. */
    private final Map<Integer, RecordId> sent = new HashMap<>();

    private Map<Integer, Long> stored = Map.of();

    Lead(Cluster cluster) {
        this.cluster = cluster;
    }

    synchronized void sent(List<RecordMetadata> records) {
        records.forEach(record -> sent.put(record.partition(), RecordId.of(record)));
    }

    synchronized List<RecordId> lastRecords() {
        return List.copyOf(sent.values());
    }

    /** How many records the sink must store before more may be sent, as far as is known. */
    synchronized long excess() {
        long ahead = sent.values().stream()
                .mapToLong(last -> Math.max(0, last.offset() + 1 - stored.getOrDefault(last.partition(), 0L)))
                .sum();
        return Math.max(0, ahead - LONGEST);
    }

    /** The same by Kafka's answer, for which it blocks. */
    long excessNow() {
        Map<Integer, Long> now = cluster.committed(Group.INFLUXDB_SINK, Topic.TELEMETRY);
        synchronized (this) {
            stored = now;
        }
        return excess();
    }
}
