package dev.pgtremor.core.verdicts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Usage;
import dev.pgtremor.core.locks.LockNames;
import dev.pgtremor.core.results.Breakdown;
import dev.pgtremor.core.results.Figure;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.stats.Corrections;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each transaction costs on both sides: the parts of its latency, and then its work.
 *
 * @param latency the sum of the parts; null where there are none
 */
record Costs(@Nullable Figure latency, List<Figure> figures) {
    /** The work that most often is a cause comes first, and what only follows from it last. */
    static final List<String> WORK = List.of(
            Usage.WAL_BYTES,
            Usage.WAL_FPI,
            Usage.BUFFER_READS,
            Usage.WAL_SYNCS,
            Usage.IO_WRITES,
            Usage.FSYNCS,
            Usage.SLRU_READS,
            Usage.BACKGROUND_CPU,
            Usage.BUFFER_HITS,
            Usage.WAL_RECORDS,
            Usage.PAGE_FAULTS,
            Usage.CONTEXT_SWITCHES);

    /** A wait event with less of the latency on both sides is left in the rest, and a smaller change is not sure. */
    private static final double LEAST_SHARE = 0.002;

    /**
     * Less than one event in so many transactions, a byte or a tenth of a microsecond can be the server's housekeeping,
     * which is only divided among more or fewer transactions.
     */
    private static final Map<String, Double> LEAST_WORK =
            Map.of(Figure.COUNT, 0.002, Figure.BYTES, 1.0, Figure.MICROSECONDS, 0.1);

    /** {@code least} is the smallest change that matters. */
    private record Tried(String name, String unit, boolean part, Change change, double least) {}

    static Costs of(Pairing pairing, Rules rules) {
        List<RunResult> runs = pairing.runs();
        boolean withCpu = pairing.pairs().stream()
                .anyMatch(pair -> !pair.only(LatencyParts::hasCpu).isEmpty());
        IdentityHashMap<RunResult, @Nullable LatencyParts> split = new IdentityHashMap<>();
        runs.forEach(run -> split.put(run, LatencyParts.of(run, withCpu)));
        List<Pairing.Pair> pairs = pairing.only(run -> split.get(run) != null);
        ToDoubleFunction<RunResult> whole =
                run -> requireNonNull(split.get(run)).latencyUs();
        Change latency = Change.of(pairs, run -> new Change.Reading(whole.applyAsDouble(run), 0), whole);

        List<Tried> tried = new ArrayList<>();
        if (latency != null) {
            double least = LEAST_SHARE * Math.min(latency.baseline, latency.candidate);
            Map<String, String> names = eventNames(runs);
            List<String> named = named(pairs, split, least);
            for (String part :
                    Stream.concat(named.stream(), Stream.of(Figure.REST)).toList()) {
                Change change =
                        Change.of(pairs, run -> requireNonNull(split.get(run)).reading(part, named), whole);
                tried.add(new Tried(
                        names.getOrDefault(part, part), Figure.MICROSECONDS, true, requireNonNull(change), least));
            }
        }
        tried.addAll(work(pairing));
        // A figure that is next to nothing on both sides cannot be sure, so it does not count against the others.
        double limit = Corrections.holm(
                tried.stream()
                        .filter(one -> Math.abs(one.change.baseline) + Math.abs(one.change.candidate) >= one.least)
                        .mapToDouble(one -> one.change.pValue()),
                rules.alpha());
        return new Costs(
                latency == null
                        ? null
                        : latency.figure(
                                "latency_us",
                                Figure.MICROSECONDS,
                                false,
                                latency.pValue() <= rules.alpha() && latency.matters(0, rules),
                                null,
                                rules),
                tried.stream()
                        .map(one -> one.change.figure(
                                one.name,
                                one.unit,
                                one.part,
                                one.change.pValue() <= limit && one.change.matters(one.least, rules),
                                null,
                                rules))
                        .toList());
    }

    /** The parts that every run measured: those that are no waits, and then the largest waits. */
    private static List<String> named(
            List<Pairing.Pair> pairs, IdentityHashMap<RunResult, @Nullable LatencyParts> split, double least) {
        Map<String, Double> sizes = new TreeMap<>();
        pairs.stream()
                .flatMap(Pairing.Pair::runs)
                .flatMap(run -> requireNonNull(split.get(run)).parts().keySet().stream())
                .distinct()
                .filter(part -> pairs.stream()
                        .flatMap(Pairing.Pair::runs)
                        .allMatch(run -> requireNonNull(split.get(run)).measured(part)))
                .forEach(part -> {
                    Change change = requireNonNull(Change.of(
                            pairs,
                            run -> requireNonNull(split.get(run)).reading(part, List.of()),
                            run -> requireNonNull(split.get(run)).latencyUs()));
                    sizes.put(part, Math.max(change.baseline, change.candidate));
                });
        Stream<String> waits = sizes.entrySet().stream()
                .filter(size -> !LatencyParts.NO_WAITS.contains(size.getKey()) && size.getValue() >= least)
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .limit(Waits.MOST_SHOWN)
                .map(Map.Entry::getKey);
        return Stream.concat(LatencyParts.NO_WAITS.stream().filter(sizes::containsKey), waits)
                .toList();
    }

    /** Of two spellings of one wait event, the last in the alphabet, which is mostly the newer. */
    private static Map<String, String> eventNames(List<RunResult> runs) {
        Map<String, String> names = new TreeMap<>();
        runs.stream()
                .flatMap(run -> run.course().waits().keySet().stream())
                .distinct()
                .sorted()
                .forEach(event -> names.put(LockNames.key(event), event));
        return names;
    }

    private static List<Tried> work(Pairing pairing) {
        List<Tried> tried = new ArrayList<>();
        pairing.runs().stream()
                .flatMap(run -> used(run).keySet().stream())
                .distinct()
                .filter(name -> !LatencyParts.NO_WAITS.contains(name) && !name.equals(Breakdown.ALL_CPU))
                .sorted(Comparator.<String>comparingInt(name -> WORK.contains(name) ? WORK.indexOf(name) : WORK.size())
                        .thenComparing(Comparator.naturalOrder()))
                .forEach(name -> {
                    String unit = name.endsWith("_us")
                            ? Figure.MICROSECONDS
                            : name.endsWith("_bytes") ? Figure.BYTES : Figure.COUNT;
                    Change change = Change.of(pairing.pairs(), run -> {
                        Double value = used(run).get(name);
                        double event = 1.0 / Math.max(1, requireNonNullElse(run.transactions(), 1L));
                        return value == null
                                ? null
                                : Change.Reading.counted(value, unit.equals(Figure.COUNT) ? event : 0);
                    });
                    if (change != null) {
                        tried.add(new Tried(name, unit, false, change, requireNonNull(LEAST_WORK.get(unit))));
                    }
                });
        return tried;
    }

    private static Map<String, Double> used(RunResult run) {
        return requireNonNullElse(run.breakdown(), Breakdown.NONE).perTransaction();
    }
}
