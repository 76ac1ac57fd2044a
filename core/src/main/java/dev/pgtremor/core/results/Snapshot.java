package dev.pgtremor.core.results;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** The whole of something that can still change. Of two snapshots with one id, the higher version holds. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Finding.class, name = "finding"),
    @JsonSubTypes.Type(value = RunResult.class, name = "run")
})
public sealed interface Snapshot permits Finding, RunResult {
    String id();

    long version();

    String experiment();
}
