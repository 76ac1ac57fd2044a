package dev.pgtremor.core.results;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** The whole of something that can still change. Of two snapshots of one type with one id, the higher version holds. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Finding.class, name = "finding"),
    @JsonSubTypes.Type(value = RunResult.class, name = "run"),
    @JsonSubTypes.Type(value = Exclusion.class, name = "exclusion"),
    @JsonSubTypes.Type(value = Note.class, name = "note"),
    @JsonSubTypes.Type(value = SeriesSnapshot.class, name = "series"),
    @JsonSubTypes.Type(value = VerdictSnapshot.class, name = "verdict"),
    @JsonSubTypes.Type(value = HistorySnapshot.class, name = "history")
})
public sealed interface Snapshot permits Conclusion, RunResult, Exclusion, Note {
    String id();

    long version();

    String experiment();
}
