package dev.pgtremor.jobs;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.transport.Topic;

/** A record for any of the output topics. */
@SuppressWarnings("ArrayRecordComponent") // never compared or shared
public record Outgoing(String topic, String key, byte[] value) {
    static Outgoing of(Snapshot snapshot) {
        return snapshot instanceof RunResult
                ? new Outgoing(Topic.RUNS.topicName(), snapshot.experiment(), Codec.encode(snapshot))
                : new Outgoing(Topic.FINDINGS.topicName(), snapshot.id(), Codec.encode(snapshot));
    }
}
