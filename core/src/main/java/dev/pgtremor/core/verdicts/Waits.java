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

    private Waits() {}

    static List<Comparison.Wait> between(Arm baseline, Arm candidate, Pairing pairing) {
        Map<String, Double> before = shares(pairing, Pairing.Pair::baseline);
        Map<String, Double> after = shares(pairing, Pairing.Pair::candidate);
        return Stream.concat(
                        moved(before, after, "share", LEAST_SHARE),
                        moved(
                                baseline.lockBlocks(),
                                candidate.lockBlocks(),
                                "blocks_per_acquisition",
                                Double.MIN_VALUE))
                .toList();
    }

    /** Names are matched across the versions that renamed them. The largest moves come first. */
    private static Stream<Comparison.Wait> moved(
            Map<String, Double> before, Map<String, Double> after, String unit, double least) {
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
                .filter(wait -> Math.max(wait.baseline(), wait.candidate()) >= least)
                .sorted(Comparator.comparingDouble(wait -> -Math.abs(wait.candidate() - wait.baseline())))
                .limit(MOST_SHOWN);
    }

    private static Map<String, Double> byKey(Map<String, Double> byName) {
        return new TreeMap<>(byName)
                .entrySet().stream()
                        .collect(Collectors.toMap(
                                entry -> LockNames.key(entry.getKey()), Map.Entry::getValue, Double::sum));
    }

    /** Each point weighs the same, as in the verdict, so uneven repeats do not pass for a shift. */
    private static Map<String, Double> shares(Pairing pairing, Function<Pairing.Pair, List<RunResult>> side) {
        List<Pairing.Pair> sampled = pairing.pairs().stream()
                .filter(pair -> !sampled(pair.baseline()).isEmpty()
                        && !sampled(pair.candidate()).isEmpty())
                .toList();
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
