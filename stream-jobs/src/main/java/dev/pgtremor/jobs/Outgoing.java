package dev.pgtremor.jobs;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.transport.Topic;

/** A record for any of the output topics. */
@SuppressWarnings("ArrayRecordComponent") // never compared or shared
public record Outgoing(String topic, String key, boolean quiet, byte[] value) {
    static Outgoing of(Snapshot snapshot, boolean quiet) {
        return snapshot instanceof Conclusion
                ? new Outgoing(Topic.FINDINGS.topicName(), snapshot.id(), quiet, Codec.encode(snapshot))
                : new Outgoing(Topic.RUNS.topicName(), snapshot.experiment(), quiet, Codec.encode(snapshot));
    }
}
