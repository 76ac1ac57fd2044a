package dev.pgtremor.producers.profiling;

import dev.pgtremor.core.profiles.Stacks;
import java.util.HashMap;
import java.util.Map;

/** Counts a run's samples by their stacks, in bounded memory. */
final class StackCounts {
    /** A whole run's profile is one record, which must stay under Kafka's limit of a megabyte in any alphabet. */
    private static final int MOST_CHARS = 250_000;

    /** Beyond this the stacks are cut down, though to more than the run's profile will hold. */
    private static final int MOST_CHARS_MEANWHILE = 20 * MOST_CHARS;

    private Map<String, Long> counts = new HashMap<>();
    private long chars;

    void add(String stack, long count) {
        chars += counts.containsKey(stack) ? 0 : stack.length();
        counts.merge(stack, count, Long::sum);
        if (chars > MOST_CHARS_MEANWHILE) {
            counts = new HashMap<>(Stacks.bounded(counts, MOST_CHARS_MEANWHILE / 2));
            chars = Stacks.chars(counts);
        }
    }

    Map<String, Long> bounded() {
        return Stacks.bounded(counts, MOST_CHARS);
    }
}
