package dev.pgtremor.core.codec;

import org.jspecify.annotations.Nullable;

/** Bytes that are not what their place promised. */
public final class UnreadableException extends Exception {
    private final boolean newerFormat;

    UnreadableException(String message, boolean newerFormat, @Nullable Throwable cause) {
        super(message, cause);
        this.newerFormat = newerFormat;
    }

    /** The bytes may well be sound, for a later pgtremor. */
    public boolean newerFormat() {
        return newerFormat;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
