package dev.pgtremor.core.causes;

import dev.pgtremor.core.events.Culprit;
import org.jspecify.annotations.Nullable;

/**
 * A cause as a finding prints it, with its evidence in words.
 *
 * @param evidence for an unknown cause, what was seen instead, if anything
 */
public record Blame(String cause, String evidence, @Nullable Culprit culprit) {
    public static final Blame UNKNOWN = new Blame("unknown", "");
    public static final String CHECKPOINT = "checkpoint";

    public Blame(String cause, String evidence) {
        this(cause, evidence, null);
    }
}
