package dev.pgtremor.core.codec;

import org.jspecify.annotations.Nullable;

/** Bytes that are not what their place promised. */
public final class UnreadableException extends Exception {
    UnreadableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    public String reason() {
        return String.valueOf(getMessage());
    }
}
