package dev.pgtremor.producers.profiling;

import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.profiles.Stacks;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sums up the slices of one run's profile, in bounded memory. */
final class ProfileSum {
    /** A function that takes a hundredth of an interval's time is as a rule among these. */
    private static final int FUNCTIONS_PER_INTERVAL = 30;

    /** More stacks than this are cut down, though to far more than the run's profile will hold. */
    private static final int MOST_STACKS = 15_000;

    private static final int CHARS_KEPT_MEANWHILE = 2 * Profiler.MOST_CHARS;

    private Map<String, Long> stacks = new HashMap<>();
    private @Nullable Profile first;
    private @Nullable Profile latest;
    private double fromS;
    private double transactions;
    private int slices;

    /** Takes the whole stacks of a slice, and returns what the run records of it: its busiest functions. */
    Profile add(Profile slice) {
        if (++slices == 1) {
            first = slice;
        } else {
            fromS = slices == 2 ? slice.fromS() : fromS;
            latest = slice;
            transactions += slice.transactions();
            slice.stacks().forEach((stack, count) -> stacks.merge(stack, count, Long::sum));
        }
        if (stacks.size() > MOST_STACKS) {
            stacks = new HashMap<>(Stacks.bounded(stacks, CHARS_KEPT_MEANWHILE));
        }
        return new Profile(
                slice.fromS(),
                slice.toS(),
                false,
                slice.transactions(),
                slice.method(),
                Stacks.largest(Stacks.own(slice.stacks()), FUNCTIONS_PER_INTERVAL));
    }

    /** The clients connect in the first slice, so that counts only if there is no other. */
    Optional<Profile> whole() {
        if (latest != null) {
            return Optional.of(whole(fromS, latest, transactions, stacks));
        }
        return Optional.ofNullable(first).map(only -> whole(only.fromS(), only, only.transactions(), only.stacks()));
    }

    private static Profile whole(double fromS, Profile last, double transactions, Map<String, Long> stacks) {
        return new Profile(
                fromS,
                last.toS(),
                true,
                Math.rint(transactions),
                last.method(),
                Stacks.bounded(stacks, Profiler.MOST_CHARS));
    }
}
