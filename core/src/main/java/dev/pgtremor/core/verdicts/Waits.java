package dev.pgtremor.core.verdicts;

import dev.pgtremor.core.locks.LockNames;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.RunResult;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where the waiting moved: fixing one lock often moves the queue to the next. */
final class Waits {
    /** Enough to show where it went, and few enough to read. */
    static final int MOST_SHOWN = 12;

    /** A smaller share is a handful of samples. */
    private static final double LEAST_SHARE = 0.005;

    /** Of each point of a sweep. */
    private static final int MOST_SHOWN_A_POINT = 4;

    /** An event that neither side was seen in this often is left out. */
    private static final double LEAST_SIGHTINGS = 5;

    /** A change is given in percent of the baseline's share only if that is known to within about a fifth. */
    private static final double SIGHTINGS_FOR_A_RATIO = 25;

    private Waits() {}

    static List<Comparison.Wait> between(Arm baseline, Arm candidate, Pairing pairing) {
        Stream<Comparison.Wait> blocks = moved(baseline.lockBlocks(), candidate.lockBlocks(), "blocks_per_acquisition")
                .filter(wait -> Math.max(wait.baseline(), wait.candidate()) > 0);
        return Stream.concat(sharesAt(pairing.pairs()).limit(MOST_SHOWN), blocks.limit(MOST_SHOWN))
                .toList();
    }

    /** The largest moves at one point. A queue that forms only past the knee is lost in the mean over a sweep. */
    static List<Comparison.Wait> at(Pairing.Pair pair) {
        return sharesAt(List.of(pair)).limit(MOST_SHOWN_A_POINT).toList();
    }

    private static Stream<Comparison.Wait> sharesAt(List<Pairing.Pair> pairs) {
        List<Pairing.Pair> sampled = pairs.stream()
                .filter(pair -> !sampled(pair.baseline()).isEmpty()
                        && !sampled(pair.candidate()).isEmpty())
                .toList();
        if (sampled.isEmpty()) {
            return Stream.empty();
        }
        Map<String, Double> seenBefore = sightings(sampled, Pairing.Pair::baseline);
        Map<String, Double> seenAfter = sightings(sampled, Pairing.Pair::candidate);
        return moved(shares(sampled, Pairing.Pair::baseline), shares(sampled, Pairing.Pair::candidate), "share")
                .filter(wait -> Math.max(wait.baseline(), wait.candidate()) >= LEAST_SHARE
                        && Math.max(seen(seenBefore, wait), seen(seenAfter, wait)) >= LEAST_SIGHTINGS)
                .map(wait -> restsOnEnough(wait, seenBefore, seenAfter)
                        ? wait
                        : new Comparison.Wait(wait.name(), wait.unit(), wait.baseline(), wait.candidate(), null));
    }

    /** The candidate needs enough sightings in all to have shown the baseline's share. */
    private static boolean restsOnEnough(
            Comparison.Wait wait, Map<String, Double> seenBefore, Map<String, Double> seenAfter) {
        double allAfter =
                seenAfter.values().stream().mapToDouble(Double::doubleValue).sum();
        return Math.min(seen(seenBefore, wait), Math.max(wait.baseline(), wait.candidate()) * allAfter)
                >= SIGHTINGS_FOR_A_RATIO;
    }

    private static double seen(Map<String, Double> sightings, Comparison.Wait wait) {
        return sightings.getOrDefault(LockNames.key(wait.name()), 0.0);
    }

    /** How often a backend was seen in each event, by its key. */
    private static Map<String, Double> sightings(
            List<Pairing.Pair> pairs, Function<Pairing.Pair, List<RunResult>> side) {
        Map<String, Double> sightings = new TreeMap<>();
        pairs.stream()
                .map(side)
                .flatMap(List::stream)
                .forEach(run -> run.course()
                        .waits()
                        .forEach((event, backends) -> sightings.merge(event, backends * run.waitLooks(), Double::sum)));
        return byKey(sightings);
    }

    /** Names are matched across the versions that renamed them. The largest moves come first. */
    private static Stream<Comparison.Wait> moved(Map<String, Double> before, Map<String, Double> after, String unit) {
        if (before.isEmpty() || after.isEmpty()) {
            return Stream.empty();
        }
        Map<String, String> names = new TreeMap<>();
        Stream.concat(before.keySet().stream().sorted(), after.keySet().stream().sorted())
                .forEach(name -> names.putIfAbsent(LockNames.key(name), name));
        Map<String, Double> from = byKey(before);
        Map<String, Double> to = byKey(after);
        return names.entrySet().stream()
                .map(name -> {
                    double was = from.getOrDefault(name.getKey(), 0.0);
                    double is = to.getOrDefault(name.getKey(), 0.0);
                    return new Comparison.Wait(name.getValue(), unit, was, is, was == 0 ? null : 100 * (is / was - 1));
                })
                .sorted(Comparator.comparingDouble(wait -> -Math.abs(wait.candidate() - wait.baseline())));
    }

    private static Map<String, Double> byKey(Map<String, Double> byName) {
        return new TreeMap<>(byName)
                .entrySet().stream()
                        .collect(Collectors.toMap(
                                entry -> LockNames.key(entry.getKey()), Map.Entry::getValue, Double::sum));
    }

    /** Each point weighs the same, as in the verdict, so uneven repeats do not pass for a shift. */
    private static Map<String, Double> shares(
            List<Pairing.Pair> sampled, Function<Pairing.Pair, List<RunResult>> side) {
        Map<String, Double> shares = new TreeMap<>();
        for (Pairing.Pair pair : sampled) {
            List<Map<String, Double>> runs = sampled(side.apply(pair));
            for (Map<String, Double> waits : runs) {
                double all =
                        waits.values().stream().mapToDouble(Double::doubleValue).sum();
                waits.forEach((event, backends) ->
                        shares.merge(event, backends / all / runs.size() / sampled.size(), Double::sum));
            }
        }
        return shares;
    }

    private static List<Map<String, Double>> sampled(List<RunResult> runs) {
        return runs.stream()
                .map(run -> run.course().waits())
                .filter(waits -> waits.values().stream().anyMatch(backends -> backends > 0))
                .toList();
    }
}
