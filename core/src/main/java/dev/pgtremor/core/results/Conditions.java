package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.events.Culprit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What went on around a finished run, as far as that can make one run slower than the next.
 *
 * @param figures means over the samples of the server and of its host
 * @param suspects by their role in {@link Culprit}
 * @param flaws its findings that make it unfit to publish
 */
public record Conditions(Map<String, Double> figures, Map<String, Suspect> suspects, List<Flaw> flaws) {

    /** The kinds of finding that are flaws. */
    public static final List<Finding.Kind> UNFIT = List.of(
            Finding.Kind.CHECKPOINT, Finding.Kind.OLD_SNAPSHOT, Finding.Kind.BUSY_HOST, Finding.Kind.CLIENT_BOUND);

    public Conditions {
        figures = Collections.unmodifiableSortedMap(new TreeMap<>(figures));
        suspects = Collections.unmodifiableSortedMap(new TreeMap<>(suspects));
        flaws = List.copyOf(flaws);
    }

    /**
     * The one who had a role most often.
     *
     * @param share of the samples in which anyone had it
     */
    public record Suspect(Culprit culprit, double share) {
        public Suspect {
            requireNonNull(culprit, "culprit is missing");
        }
    }

    /** The message has the remedy. */
    public record Flaw(Finding.Kind kind, String message) {
        public Flaw {
            requireNonNull(kind, "kind is missing");
            requireNonNull(message, "message is missing");
        }
    }
}
