package dev.pgtremor.core.events;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A line of the tool's output that is neither an interval nor part of its summary. */
public record ToolLine(Kind kind, String text) implements Payload {
    public enum Kind {
        /** Says nothing that the analysis uses. */
        @JsonProperty("other")
        OTHER,
        /** Looks like a progress line or a summary's figure, but is torn or garbled. */
        @JsonProperty("unreadable")
        UNREADABLE,
        /** The tool gave up on a client, or on the run. */
        @JsonProperty("error")
        ERROR
    }

    public ToolLine {
        requireNonNull(kind, "kind is missing");
        requireNonNull(text, "text is missing");
    }
}
