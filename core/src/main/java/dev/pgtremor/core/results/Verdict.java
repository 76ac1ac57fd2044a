package dev.pgtremor.core.results;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Whether a difference is real. */
public enum Verdict {
    REGRESSION,
    IMPROVEMENT,
    /** Surely worse in one place, and surely better in another. */
    MIXED,
    NO_CHANGE,
    INCONCLUSIVE;

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public boolean worse() {
        return this == REGRESSION || this == MIXED;
    }

    public boolean changed() {
        return worse() || this == IMPROVEMENT;
    }
}
