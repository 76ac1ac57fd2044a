package dev.pgtremor.core.results;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How far a run got. */
public enum RunStatus {
    RUNNING,
    COMPLETE,
    /** The tool reported an error, with or without a summary. */
    ABORTED,
    /** Cut short before its summary. */
    INCOMPLETE;

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
