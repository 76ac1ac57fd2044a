package dev.pgtremor.dashboards;

import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.profiles.Stacks;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The data of a flame graph: of one run, or of a verdict's baseline and candidate.
 *
 * @param method how the profiles were taken, in words
 * @param runs how many each side rests on
 * @param stacks for each folded stack, the microseconds per transaction of each side: the mean over its runs
 */
record Flame(String method, boolean flat, List<Integer> runs, Map<String, double[]> stacks) {
    /** Some thousands of frames, which a browser draws without delay. */
    static final int MOST_CHARS = 400_000;

    /** Picoseconds, so that a single sample among a billion transactions is still a whole number. */
    private static final double UNITS_PER_US = 1e6;

    /** Takes the profiles of whole runs, side by side. There is none if a side has no profile with transactions and samples. */
    static Optional<Flame> of(List<List<Profile>> all, int mostChars) {
        List<List<Profile>> sides = all.stream()
                .map(side -> side.stream()
                        .filter(profile -> profile.transactions() > 0 && profile.samples() > 0)
                        .toList())
                .toList();
        if (sides.stream().anyMatch(List::isEmpty)) {
            return Optional.empty();
        }
        List<Map<String, Long>> means = sides.stream().map(Flame::mean).toList();
        Map<String, Long> together = new HashMap<>();
        means.forEach(mean -> mean.forEach((stack, units) -> together.merge(stack, units, Long::sum)));
        // A stack that was shortened on one side only would look like a difference.
        UnaryOperator<String> shortening = Stacks.shortening(together, mostChars);
        Map<String, double[]> stacks = new TreeMap<>();
        for (int i = 0; i < means.size(); i++) {
            int side = i;
            Stacks.merged(means.get(side), shortening)
                    .forEach((stack, units) -> stacks.computeIfAbsent(stack, absent -> new double[means.size()])[side] =
                            units / UNITS_PER_US);
        }
        List<Profile.Method> methods =
                sides.stream().flatMap(List::stream).map(Profile::method).toList();
        return Optional.of(new Flame(
                methods.stream().map(Profile.Method::describe).distinct().collect(Collectors.joining(" and ")),
                methods.stream().allMatch(method -> method.callGraph() == Profile.CallGraph.FLAT),
                sides.stream().map(List::size).toList(),
                stacks));
    }

    private static Map<String, Long> mean(List<Profile> runs) {
        Map<String, Long> mean = new HashMap<>();
        for (Profile run : runs) {
            double unitsPerSample = UNITS_PER_US * 1e6 / run.method().frequencyHz() / run.transactions() / runs.size();
            run.stacks().forEach((stack, count) -> mean.merge(stack, Math.round(count * unitsPerSample), Long::sum));
        }
        return mean;
    }
}
