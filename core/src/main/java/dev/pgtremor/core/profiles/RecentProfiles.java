package dev.pgtremor.core.profiles;

import dev.pgtremor.core.events.Profile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;

/** The profiles of a run's latest intervals, which tell the functions that rose in an episode. */
public final class RecentProfiles {
    /** Enough for a normal and an episode of most of a minute. A longer one keeps what was said of its beginning. */
    private static final int KEPT = 60;

    private static final int NORMAL_INTERVALS = 15;
    private static final int FEWEST_NORMAL_INTERVALS = 3;
    private static final int MOST_NAMED = 3;

    /** Counts of samples are about Poisson, and some thirty functions are tried for each episode. */
    private static final double STANDARD_ERRORS = 5;

    /** A function that gained less than this share of the server's CPU time explains no episode. */
    private static final double SMALLEST_SHARE = 0.04;

    private final List<Profile> profiles;

    public RecentProfiles() {
        this(List.of());
    }

    /** Goes on from an earlier {@link #state}. */
    public RecentProfiles(List<Profile> state) {
        profiles = new ArrayList<>(state);
    }

    public List<Profile> state() {
        return List.copyOf(profiles);
    }

    /** Ignores the profile of a whole run. */
    public void add(Profile profile) {
        if (!profile.wholeRun() && profile.toS() > profile.fromS()) {
            profiles.add(profile);
            if (profiles.size() > KEPT) {
                profiles.remove(0);
            }
        }
    }

    /**
     * The functions that rose between these seconds of the run, the largest rise first. There is no answer while the
     * episode's profiles have not come, or once those before it have gone.
     */
    public Optional<List<Riser>> risers(double fromS, double toS) {
        List<Profile> earlier = profiles.stream()
                .filter(one -> overlapS(one, fromS, toS) == 0 && one.fromS() < fromS)
                .toList();
        List<Profile> normal = earlier.subList(Math.max(0, earlier.size() - NORMAL_INTERVALS), earlier.size());
        List<Profile> during =
                profiles.stream().filter(one -> overlapS(one, fromS, toS) > 0).toList();
        if (during.isEmpty() || normal.size() < FEWEST_NORMAL_INTERVALS) {
            return Optional.empty();
        }
        Map<String, Long> counts = new TreeMap<>();
        during.forEach(one -> one.stacks().forEach((name, count) -> counts.merge(name, count, Long::sum)));
        counts.remove(Profile.OTHER);
        double seconds = sum(during, one -> one.toS() - one.fromS());
        double normalTps = medianPerS(normal, Profile::transactions);
        // More transactions take more of every function, which is no news.
        double growth = normalTps > 0 ? Math.max(1, sum(during, Profile::transactions) / seconds / normalTps) : 1;
        double smallest = SMALLEST_SHARE
                * Math.max(sum(during, Profile::samples), seconds * medianPerS(normal, Profile::samples));
        double pctPerSample = 100.0 / during.get(0).method().frequencyHz();
        List<Riser> risers = new ArrayList<>();
        counts.forEach((name, count) -> {
            double expected = seconds * growth * medianPerS(normal, one -> atMost(one, name));
            if (count - expected >= Math.max(smallest, STANDARD_ERRORS * Math.sqrt(expected + 1))) {
                double before = medianPerS(normal, one -> one.stacks().getOrDefault(name, 0L));
                risers.add(new Riser(name, rounded(before * pctPerSample), rounded(count / seconds * pctPerSample)));
            }
        });
        risers.sort(Comparator.comparingDouble(riser -> riser.beforePct() - riser.duringPct()));
        return Optional.of(List.copyOf(risers.subList(0, Math.min(MOST_NAMED, risers.size()))));
    }

    /** An agent's profiles are not aligned with the intervals, and a sliver of overlap does not count. */
    private static double overlapS(Profile profile, double fromS, double toS) {
        double overlapS = Math.min(toS, profile.toS()) - Math.max(fromS, profile.fromS());
        return overlapS > 0.1 * Math.min(toS - fromS, profile.toS() - profile.fromS()) ? overlapS : 0;
    }

    /** A function that was too rare to be listed had no more samples than the rarest that was. */
    private static double atMost(Profile profile, String name) {
        Map<String, Long> counts = profile.stacks();
        return counts.getOrDefault(name, counts.containsKey(Profile.OTHER) ? Collections.min(counts.values()) : 0L);
    }

    /** The median, so that an earlier episode does not raise the normal. */
    private static double medianPerS(List<Profile> profiles, ToDoubleFunction<Profile> figure) {
        double[] rates = profiles.stream()
                .mapToDouble(one -> figure.applyAsDouble(one) / (one.toS() - one.fromS()))
                .sorted()
                .toArray();
        return (rates[(rates.length - 1) / 2] + rates[rates.length / 2]) / 2;
    }

    private static double sum(List<Profile> profiles, ToDoubleFunction<Profile> figure) {
        return profiles.stream().mapToDouble(figure).sum();
    }

    private static double rounded(double pct) {
        return Math.rint(pct * 10) / 10;
    }
}
