package dev.pgtremor.producers.joining;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pgtremor.core.events.Event;
import org.jspecify.annotations.Nullable;

/**
 * A message between the processes of one run: a record of the inbox topic, whose key is the run's name.
 *
 * @param from the sending process
 * @param to the process that it is meant for; null for whoever writes a run of that name
 * @param sentMs by the sender's clock, like the event's time
 */
public record Letter(
        Kind kind,
        String from,
        @Nullable String to,
        long sentMs,
        @Nullable Event event) {
    public enum Kind {
        /** A client asks to join. */
        @JsonProperty("knock")
        KNOCK,
        /** The writer lets it in. */
        @JsonProperty("welcome")
        WELCOME,
        /** One of a joined client's own events. */
        @JsonProperty("event")
        EVENT,
        /** An agent's sample, or its description of what it samples. */
        @JsonProperty("sample")
        SAMPLE
    }

    public Letter {
        requireNonNull(kind, "kind is missing");
        requireNonNull(from, "from is missing");
    }
}
