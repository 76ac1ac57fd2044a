package dev.pgtremor.producers.profiling;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Profile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Makes one run's profile of the slices that an agent sends. Only those count that lie wholly within the run's intervals. */
public final class RemoteProfile {
    /** Slices and intervals come within seconds of each other, unless progress lines are minutes apart. */
    private static final int MOST_KEPT = 120;

    private record Slice(long endMs, Profile profile) {}

    private final Deque<Slice> slices = new ArrayDeque<>();
    private final Deque<Interval> intervals = new ArrayDeque<>();
    private final ProfileSum sum = new ProfileSum();
    private long zeroMs;

    /** Takes a slice, and the time of its end by the writer's clock. */
    public void accept(Profile slice, long endMs) {
        keep(slices, new Slice(endMs, slice));
    }

    /** Takes an interval of all the run's clients, and the epoch time of its end. */
    public void accept(Interval interval, long endMs) {
        zeroMs = endMs - Math.round(interval.toS() * 1000);
        keep(intervals, interval);
    }

    /** The profiles of the slices whose transactions are known by now. */
    public List<Profile> due() {
        List<Profile> due = new ArrayList<>();
        while (!slices.isEmpty() && !intervals.isEmpty()) {
            Profile slice = slices.getFirst().profile;
            double toS = (slices.getFirst().endMs - zeroMs) / 1000.0;
            double fromS = Figures.thousandths(toS - (slice.toS() - slice.fromS()));
            if (toS > intervals.getLast().toS()) {
                break;
            }
            slices.removeFirst();
            if (fromS >= intervals.getFirst().fromS() && fromS < toS) {
                double transactions = intervals.stream()
                        .mapToDouble(one ->
                                one.tps() * Math.max(0, Math.min(toS, one.toS()) - Math.max(fromS, one.fromS())))
                        .sum();
                due.add(sum.add(
                        new Profile(fromS, toS, false, Math.rint(transactions), slice.method(), slice.stacks())));
            }
        }
        return due;
    }

    /** The remaining profiles, and last that of the whole run. The run's last seconds are still on their way, and are left out. */
    public List<Profile> finish() {
        List<Profile> profiles = due();
        sum.whole().ifPresent(profiles::add);
        return profiles;
    }

    private static <T> void keep(Deque<T> latest, T item) {
        latest.addLast(item);
        if (latest.size() > MOST_KEPT) {
            latest.removeFirst();
        }
    }
}
