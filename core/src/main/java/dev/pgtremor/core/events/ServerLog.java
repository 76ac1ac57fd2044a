package dev.pgtremor.core.events;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the server's log. The event's time is when the server wrote it, so such events may be older than those
 * before them. Its texts are the users' own, and may hold any character.
 *
 * @param severity as the server names it, such as LOG or ERROR
 * @param detail what the server added to the message, such as who holds a lock
 * @param statement only if the run was asked to record query text
 * @param durationMs for how long the thing had gone on when it was logged, if the entry says so
 * @param omitted null for an entry of the log. Otherwise this stands for so many entries of its kind that a flood left out.
 */
public record ServerLog(
        Kind kind,
        String severity,
        String message,
        @Nullable String detail,
        @Nullable String statement,
        @Nullable Integer pid,
        @Nullable Double durationMs,
        @Nullable Long omitted)
        implements Payload {
    public enum Kind {
        /** The start or the end of a checkpoint or restartpoint, or the complaint that they are too frequent. */
        @JsonProperty("checkpoint")
        CHECKPOINT("checkpoint"),
        /** The end of an automatic vacuum or analyze, or its giving way to a lock. */
        @JsonProperty("autovacuum")
        AUTOVACUUM("autovacuum"),
        /** A wait for a lock that outlasted deadlock_timeout, or the end of one. */
        @JsonProperty("lock-wait")
        LOCK_WAIT("lock-wait"),
        @JsonProperty("temp-file")
        TEMP_FILE("temp-file"),
        /** Any other ERROR, FATAL or PANIC, and the crash of a server process. */
        @JsonProperty("error")
        ERROR("error");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        /** Its name in JSON. */
        public String label() {
            return label;
        }
    }

    public ServerLog {
        requireNonNull(kind, "kind is missing");
        requireNonNull(severity, "severity is missing");
        requireNonNull(message, "message is missing");
    }

    /** An entry with nothing but a message. */
    public ServerLog(Kind kind, String severity, String message) {
        this(kind, severity, message, null, null, null, null, null);
    }

    /** The entry on one line, as it is quoted beside a finding. */
    public String line() {
        return (severity + ": " + message + (detail == null ? "" : " DETAIL: " + detail)
                        + (statement == null ? "" : " STATEMENT: " + statement))
                .replaceAll("\\s+", " ");
    }
}
