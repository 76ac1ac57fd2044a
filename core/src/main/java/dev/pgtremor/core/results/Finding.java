package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.pgtremor.core.Figures;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something noticed. The id and the time come from where the episode began, and stay when its kind changes.
 *
 * @param fromS seconds since the run began
 * @param pauseMs set where one pause of all clients explains the episode
 */
public record Finding(
        String id,
        long version,
        State state,
        Kind kind,
        String experiment,
        String variant,
        @Nullable String run,
        long timeMs,
        @Nullable Double fromS,
        @Nullable Double toS,
        @Nullable Long pauseMs,
        @Nullable String cause,
        String message)
        implements Snapshot {
    public enum State {
        OPEN,
        CLOSED;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public enum Kind {
        SPIKE,
        STALL,
        SHIFT;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public Finding {
        requireNonNull(id, "id is missing");
        requireNonNull(state, "state is missing");
        requireNonNull(kind, "kind is missing");
        requireNonNull(experiment, "experiment is missing");
        requireNonNull(variant, "variant is missing");
        requireNonNull(message, "message is missing");
    }

    /** One line for a person, such as "spike at 31-32 s: paused 505 ms; ...". */
    public String describe() {
        String when = fromS == null || toS == null ? "" : " at " + seconds(fromS) + "-" + seconds(toS) + " s";
        return kind.label() + when + ": " + Figures.printable(message);
    }

    private static String seconds(double value) {
        return Figures.fixed(value, 1).replace(".0", "");
    }
}
