package dev.pgtremor.core.verdicts;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.stats.Variance;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which runs stand against which.
 *
 * @param compared parameters that are constant within each side and differ between them: they are what is being compared
 * @param unpaired points that only one side ran
 * @param unshared a parameter that varies, and of which the sides have no value in common
 */
record Pairing(
        Metric metric,
        List<Pair> pairs,
        List<Parameters> unpaired,
        SortedSet<String> compared,
        @Nullable String unshared) {
    /**
     * The runs of one point.
     *
     * @param inBlocks whether the runs at the same place in the two lists are the sides of one block
     * @param earlierNoise the variance of a run's logarithm as other runs show it; null where they do not
     */
    record Pair(
            Parameters parameters,
            List<RunResult> baseline,
            List<RunResult> candidate,
            boolean inBlocks,
            @Nullable Variance earlierNoise) {
        Pair map(UnaryOperator<List<RunResult>> side) {
            return new Pair(parameters, side.apply(baseline), side.apply(candidate), inBlocks, earlierNoise);
        }

        /** A block stays only if both its sides do. */
        Pair only(Predicate<RunResult> kept) {
            if (!inBlocks) {
                return map(runs -> runs.stream().filter(kept).toList());
            }
            int[] whole = IntStream.range(0, baseline.size())
                    .filter(i -> kept.test(baseline.get(i)) && kept.test(candidate.get(i)))
                    .toArray();
            return map(runs -> IntStream.of(whole).mapToObj(runs::get).toList());
        }

        /** Whether there is nothing to compare. */
        boolean isEmpty() {
            return baseline.isEmpty() || candidate.isEmpty();
        }

        Stream<RunResult> runs() {
            return Stream.concat(baseline.stream(), candidate.stream());
        }
    }

    static Pairing of(Blocks sides, Rules rules) {
        Arm baselineArm = sides.baseline();
        Arm candidateArm = sides.candidate();
        Metric metric = rules.metric() != null ? rules.metric() : suitable(baselineArm, candidateArm);
        List<RunResult> baseline = measured(baselineArm, metric);
        List<RunResult> candidate = measured(candidateArm, metric);
        SortedSet<String> names = new TreeSet<>();
        Stream.concat(baseline.stream(), candidate.stream())
                .forEach(run -> names.addAll(run.workload().values().keySet()));
        names.removeAll(rules.ignored());
        SortedSet<String> compared = new TreeSet<>();
        String unshared = null;
        for (String name : names) {
            Set<String> before = values(baseline, name);
            Set<String> after = values(candidate, name);
            if (Collections.disjoint(before, after) && !before.isEmpty() && !after.isEmpty()) {
                if (before.size() == 1 && after.size() == 1) {
                    compared.add(name);
                } else if (unshared == null) {
                    unshared = name;
                }
            }
        }
        names.removeAll(compared);
        Map<Parameters, List<RunResult>> before = byPoint(baseline, names);
        Map<Parameters, List<RunResult>> after = byPoint(candidate, names);
        EarlierNoise earlier = new EarlierNoise(baselineArm, candidateArm, metric);
        List<Pair> pairs = new ArrayList<>();
        List<Parameters> unpaired = new ArrayList<>();
        Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .sorted(Parameters.ORDER)
                .forEach(point -> {
                    List<RunResult> first = before.getOrDefault(point, List.of());
                    List<RunResult> second = after.getOrDefault(point, List.of());
                    Pair pair = sides.paired()
                            ? new Pair(point, Blocks.met(first, second), Blocks.met(second, first), true, null)
                            : new Pair(point, first, second, false, noiseOfSingles(first, second, earlier));
                    if (pair.isEmpty()) {
                        unpaired.add(point);
                    } else {
                        pairs.add(pair);
                    }
                });
        return new Pairing(metric, pairs, unpaired, compared, unshared);
    }

    private static @Nullable Variance noiseOfSingles(
            List<RunResult> baseline, List<RunResult> candidate, EarlierNoise earlier) {
        return baseline.size() == 1 && candidate.size() == 1
                ? earlier.at(baseline.get(0), candidate.get(0)).orElse(null)
                : null;
    }

    boolean paired() {
        return !pairs.isEmpty() && pairs.get(0).inBlocks();
    }

    /** The number of whole blocks; null unless it is paired. */
    @Nullable
    Integer blocks() {
        return paired() ? runs(Pair::baseline).size() : null;
    }

    Comparison.Design design() {
        List<RunResult> baseline = runs(Pair::baseline);
        List<RunResult> candidate = runs(Pair::candidate);
        if (paired()) {
            return Comparison.Design.PAIRED;
        }
        if (pairs.isEmpty()
                || !Stream.concat(baseline.stream(), candidate.stream())
                        .allMatch(run -> run.course().origin().timed())) {
            return Comparison.Design.UNKNOWN;
        }
        return allBefore(baseline, candidate) || allBefore(candidate, baseline)
                ? Comparison.Design.SEQUENTIAL
                : Comparison.Design.INTERLEAVED;
    }

    private static boolean allBefore(List<RunResult> first, List<RunResult> second) {
        return first.stream().mapToLong(RunResult::startMs).max().orElseThrow()
                < second.stream().mapToLong(RunResult::startMs).min().orElseThrow();
    }

    /** An absent value is the empty one. */
    static SortedSet<String> values(List<RunResult> runs, String name) {
        return runs.stream()
                .map(run -> requireNonNullElse(run.workload().get(name), ""))
                .collect(Collectors.toCollection(() -> new TreeSet<>(Parameters.VALUE_ORDER)));
    }

    List<RunResult> runs(Function<Pair, List<RunResult>> side) {
        return pairs.stream().flatMap(pair -> side.apply(pair).stream()).toList();
    }

    /** Of both sides. */
    List<RunResult> runs() {
        return pairs.stream().flatMap(Pair::runs).toList();
    }

    /** The points that both sides still have with only these runs. */
    List<Pair> only(Predicate<RunResult> kept) {
        return pairs.stream()
                .map(pair -> pair.only(kept))
                .filter(pair -> !pair.isEmpty())
                .toList();
    }

    private static Metric suitable(Arm baseline, Arm candidate) {
        List<RunResult> all = Stream.concat(baseline.complete().stream(), candidate.complete().stream())
                .toList();
        boolean tpsSaysNothing = !all.isEmpty()
                && all.stream()
                        .allMatch(run -> (run.course().rateLimited() || run.tps() == null) && run.latencyMs() != null);
        if (tpsSaysNothing) {
            return Metric.LATENCY;
        }
        // A table may hold only one metric, as a saved verdict does.
        return Stream.of(Metric.values())
                .filter(metric -> all.stream().anyMatch(run -> metric.of(run) != null))
                .findFirst()
                .orElse(Metric.TPS);
    }

    private static List<RunResult> measured(Arm arm, Metric metric) {
        return arm.complete().stream()
                .filter(run -> requireNonNullElse(metric.of(run), 0.0) > 0)
                .toList();
    }

    private static Map<Parameters, List<RunResult>> byPoint(List<RunResult> runs, Set<String> names) {
        return runs.stream().collect(Collectors.groupingBy(run -> run.workload().only(names::contains)));
    }
}
