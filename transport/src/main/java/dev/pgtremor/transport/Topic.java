package dev.pgtremor.transport;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;

/** The pipeline's topics. */
public enum Topic {
    /** Every event of a run, in order; keyed by run. */
    TELEMETRY(4),
    /** A run's start, its running mean and its result; keyed by experiment. */
    RUNS(4),
    /** Keyed by the finding's id. */
    FINDINGS(4),
    /** Records that cannot be read or stored, each with its reason. */
    REJECTED(1),
    /** Samples and joined clients' events on their way to a run's writer; keyed by the run's name. */
    INBOX(4);

    private final int partitions;
    private final String topicName = "pgtremor." + name().toLowerCase(Locale.ROOT);

    Topic(int partitions) {
        this.partitions = partitions;
    }

    public String topicName() {
        return topicName;
    }

    /** How long its records are kept. Archives are the lasting record; a topic only has to bridge an outage. */
    public Duration retention() {
        return Duration.ofDays(this == INBOX ? 1 : 7);
    }

    /**
     * Records are stamped by the broker. One from a sender whose clock is off would otherwise be refused, or be removed
     * at once as too old.
     */
    Map<String, String> settings() {
        return Map.of(
                "retention.ms", String.valueOf(retention().toMillis()),
                // Only closed segments are removed, so a record stays at most this much longer.
                "segment.ms", String.valueOf(retention().dividedBy(7).toMillis()),
                "message.timestamp.type", "LogAppendTime");
    }

    /** Fixed when the topic is made: more partitions later would split a run's events between two. */
    public int partitions() {
        return partitions;
    }
}
