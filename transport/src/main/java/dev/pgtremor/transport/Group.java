package dev.pgtremor.transport;

import java.util.List;
import java.util.Locale;

/** The consumer groups that lie between a published event and InfluxDB, upstream first. */
public enum Group {
    SPIKE_JOB(Topic.TELEMETRY),
    FLUCTUATION_JOB(Topic.RUNS),
    INFLUXDB_SINK(Topic.TELEMETRY, Topic.RUNS, Topic.FINDINGS);

    @SuppressWarnings("ImmutableEnumChecker") // List.of
    private final List<Topic> topics;

    Group(Topic... topics) {
        this.topics = List.of(topics);
    }

    public String id() {
        return "pgtremor." + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public List<Topic> topics() {
        return topics;
    }
}
