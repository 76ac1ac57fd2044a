package dev.pgtremor.core.causes;

/**
 * A cause as a finding prints it, with its evidence in words.
 *
 * @param evidence empty for {@link #UNKNOWN}
 */
public record Blame(String cause, String evidence) {
    public static final Blame UNKNOWN = new Blame("unknown", "");
    public static final String CHECKPOINT = "checkpoint";
}
