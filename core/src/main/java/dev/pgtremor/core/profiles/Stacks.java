package dev.pgtremor.core.profiles;

import dev.pgtremor.core.events.Profile;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Counts of samples by folded stack, whose frames are joined by semicolons from the outermost on. */
public final class Stacks {
    /** What a count, its quotes and its separators add to a stack in JSON. */
    private static final int OVERHEAD_CHARS = 8;

    private static final Comparator<Map.Entry<String, Long>> LARGEST_FIRST =
            Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey());

    private Stacks() {}

    /** The function that was running. */
    public static String leaf(String stack) {
        return stack.substring(stack.lastIndexOf(';') + 1);
    }

    /** The samples in which each function itself was running. */
    public static Map<String, Long> own(Map<String, Long> stacks) {
        return merged(stacks, Stacks::leaf);
    }

    /** The counts under new names, added up where several get the same. */
    public static Map<String, Long> merged(Map<String, Long> stacks, UnaryOperator<String> renaming) {
        Map<String, Long> merged = new HashMap<>();
        stacks.forEach((stack, count) -> merged.merge(renaming.apply(stack), count, Long::sum));
        return merged;
    }

    /** So many of the largest counts, and the sum of the rest as {@link Profile#OTHER}. */
    public static Map<String, Long> largest(Map<String, Long> counts, int most) {
        Map<String, Long> kept = new HashMap<>();
        for (Map.Entry<String, Long> entry : largestFirst(counts)) {
            kept.merge(kept.size() < most ? entry.getKey() : Profile.OTHER, entry.getValue(), Long::sum);
        }
        return kept;
    }

    /**
     * The same samples in about so many characters. The rarest stacks lose the frames between their process and their
     * function, so each function's own time stays exact. Only if that is not enough do the rarest functions lose their names.
     */
    public static Map<String, Long> bounded(Map<String, Long> stacks, int mostChars) {
        return merged(stacks, shortening(stacks, mostChars));
    }

    /** What {@link #bounded} makes of each stack. */
    public static UnaryOperator<String> shortening(Map<String, Long> stacks, int mostChars) {
        if (chars(stacks) <= mostChars) {
            return stack -> stack;
        }
        Map<String, Long> shortened = merged(stacks, Stacks::withoutCallers);
        if (chars(shortened) <= mostChars) {
            Set<String> whole = largestWithin(stacks, mostChars - chars(shortened));
            return stack -> whole.contains(stack) ? stack : withoutCallers(stack);
        }
        Set<String> whole = largestWithin(stacks, mostChars / 2);
        Set<String> named = largestWithin(shortened, mostChars / 2);
        return stack -> whole.contains(stack)
                ? stack
                : named.contains(withoutCallers(stack)) ? withoutCallers(stack) : Profile.OTHER;
    }

    private static Set<String> largestWithin(Map<String, Long> stacks, long mostChars) {
        Set<String> kept = new HashSet<>();
        long room = mostChars;
        for (Map.Entry<String, Long> entry : largestFirst(stacks)) {
            room -= entry.getKey().length() + OVERHEAD_CHARS;
            if (room < 0) {
                break;
            }
            kept.add(entry.getKey());
        }
        return kept;
    }

    public static long chars(Map<String, Long> stacks) {
        return stacks.keySet().stream()
                .mapToLong(stack -> stack.length() + OVERHEAD_CHARS)
                .sum();
    }

    private static String withoutCallers(String stack) {
        int first = stack.indexOf(';');
        int last = stack.lastIndexOf(';');
        return first == last ? stack : stack.substring(0, first + 1) + Profile.OTHER + stack.substring(last);
    }

    private static List<Map.Entry<String, Long>> largestFirst(Map<String, Long> counts) {
        return counts.entrySet().stream().sorted(LARGEST_FIRST).toList();
    }
}
