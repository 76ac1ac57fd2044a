package dev.pgtremor.producers.profiling;

import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.profiles.Stacks;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Sums up the slices of one run's profile. The clients connect in the first slice, so that counts only if there is no other. */
final class ProfileSum {
    /** A function that takes a hundredth of an interval's time is as a rule among these. */
    private static final int FUNCTIONS_PER_INTERVAL = 30;

    private StackCounts counts = new StackCounts();
    private @Nullable Profile latest;
    private double fromS;
    private double transactions;
    private int slices;

    /** Takes the whole stacks of a slice, and returns what the run records of it: its busiest functions. */
    Profile add(Profile slice) {
        if (++slices <= 2) {
            counts = new StackCounts();
            fromS = slice.fromS();
            transactions = 0;
        }
        latest = slice;
        transactions += slice.transactions();
        slice.stacks().forEach(counts::add);
        return new Profile(
                slice.fromS(),
                slice.toS(),
                false,
                slice.transactions(),
                slice.method(),
                Stacks.largest(Stacks.own(slice.stacks()), FUNCTIONS_PER_INTERVAL));
    }

    Optional<Profile> whole() {
        return Optional.ofNullable(latest)
                .map(last -> new Profile(fromS, last.toS(), true, transactions, last.method(), counts.bounded()));
    }
}
