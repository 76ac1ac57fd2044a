package dev.pgtremor.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Rejection;
import dev.pgtremor.transport.Topic;
import java.util.stream.Stream;

/**
 * A record for any of the output topics.
 *
 * @param partition -1 where the key decides, and -2 for every partition
 */
@SuppressWarnings("ArrayRecordComponent") // never compared or shared
public record Outgoing(String topic, String key, boolean quiet, byte[] value, boolean order, int partition) {
    /** Under Kafka's usual limit of 1 MB. A record that Kafka refuses would fail the job at every restart. */
    static final int LARGEST_BYTES = 1_000_000;

    static final int EVERY_PARTITION = -2;

    public Outgoing(String topic, String key, boolean quiet, byte[] value) {
        this(topic, key, quiet, value, false, -1);
    }

    static Outgoing of(Snapshot snapshot, boolean quiet) {
        Topic topic = snapshot instanceof Conclusion ? Topic.FINDINGS : Topic.RUNS;
        String key = snapshot instanceof Conclusion ? snapshot.id() : snapshot.experiment();
        byte[] value = Codec.encode(snapshot);
        return value.length + key.getBytes(UTF_8).length > LARGEST_BYTES
                ? of(new Rejection(topic.topicName(), "it is too large for Kafka", new String(value, UTF_8)))
                : new Outgoing(topic.topicName(), key, quiet, value);
    }

    static Outgoing of(Rejection rejection) {
        return new Outgoing(Topic.REJECTED.topicName(), rejection.origin(), false, Codec.encode(rejection));
    }

    static Outgoing toExperiment(Order order) {
        return new Outgoing(Topic.RUNS.topicName(), order.experiment(), false, Codec.encode(order), true, -1);
    }

    /** A run's findings lie in every partition, and the order must come behind each of them. */
    static Stream<Outgoing> behindAllFindings(Order order) {
        return Stream.of(new Outgoing(
                Topic.FINDINGS.topicName(), order.subject(), false, Codec.encode(order), true, EVERY_PARTITION));
    }
}
