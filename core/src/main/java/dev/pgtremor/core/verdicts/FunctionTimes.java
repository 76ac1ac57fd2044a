package dev.pgtremor.core.verdicts;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;

import dev.pgtremor.core.results.Breakdown;
import dev.pgtremor.core.results.Figure;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.stats.Corrections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each function's own CPU time per transaction on both sides, with the rate of false discoveries held to the rules' alpha. */
final class FunctionTimes {
    private static final int MOST_SHOWN = 20;
    private static final String NOT_PROFILED = "not profiled";

    /** A function with fewer samples in all runs together cannot be sure, and would only count against the others. */
    private static final int LEAST_SAMPLES = 12;

    /** A smaller change, as a share of the whole profile, explains nothing. */
    private static final double LEAST_SHARE = 0.001;

    /** A function's time is expected to differ by this much between runs, beyond the chance in its samples. */
    private static final double USUAL_NOISE = 0.05;

    /**
     * In real blocks, the counts of functions with up to 50 samples scatter just as Poisson's law says. So the expected
     * variance is trusted as far as sampling would make it up even beside this much other noise.
     */
    private static final double HIGH_NOISE = 0.15;

    /** In degrees of freedom. */
    private static final double LEAST_TRUST = 1;

    private static final double MOST_TRUST = 40;

    /** Time that moved by inlining is found again in another function, to within this share. */
    private static final double INLINING_TOLERANCE = 0.35;

    private final List<Pairing.Pair> pairs;
    private final Rules rules;
    private final Map<String, Change> changes = new TreeMap<>();
    private final Map<String, Figure.Presence> marks = new HashMap<>();
    private final double pLimit;
    private final Change whole;

    private FunctionTimes(List<Pairing.Pair> pairs, Rules rules) {
        this.pairs = pairs;
        this.rules = rules;
        Map<String, Long> samples = new HashMap<>();
        pairs.stream()
                .flatMap(Pairing.Pair::runs)
                .forEach(run -> profile(run).own().forEach((name, count) -> samples.merge(name, count, Long::sum)));
        samples.forEach((name, count) -> {
            if (count >= LEAST_SAMPLES) {
                changes.put(name, change(run -> reading(profile(run), name)));
            }
        });
        pLimit = Corrections.benjaminiHochberg(changes.values().stream().mapToDouble(Change::pValue), rules.alpha());
        whole = change(run -> new Change.Reading(wholeUs(run), 0));
    }

    /** Only runs that were profiled in one way are compared: that which both sides have at the most points. */
    static List<Figure> of(Pairing pairing, Rules rules) {
        return methods(pairing.runs()).stream()
                .filter(method -> !method.equals(NOT_PROFILED))
                .map(method -> pairing.only(run -> method(run).equals(method)))
                .filter(pairs -> !pairs.isEmpty())
                .max(Comparator.comparingInt(List::size))
                .map(pairs -> new FunctionTimes(pairs, rules).figures())
                .orElse(List.of());
    }

    /** Says how the sides were profiled, unless it was alike. */
    static Optional<String> unlike(Pairing pairing) {
        SortedSet<String> before = methods(pairing.runs(Pairing.Pair::baseline));
        SortedSet<String> after = methods(pairing.runs(Pairing.Pair::candidate));
        return before.equals(after) && before.size() <= 1
                ? Optional.empty()
                : Optional.of(
                        "the runs were not profiled alike (baseline: " + String.join("; ", before) + "; candidate: "
                                + String.join("; ", after)
                                + "); profiling takes time of its own, and functions are compared only between like profiles");
    }

    private List<Figure> figures() {
        if (!oneBuild()) {
            markAbsent(Pairing.Pair::baseline, Figure.Presence.NEW);
            markAbsent(Pairing.Pair::candidate, Figure.Presence.GONE);
            markInlined();
        }
        return changes.keySet().stream()
                .sorted(Comparator.<String, Boolean>comparing(name -> !sure(name))
                        .thenComparing(this::mayHaveMoved)
                        .thenComparingDouble(name -> -Math.abs(amount(name))))
                .limit(MOST_SHOWN)
                .map(name -> requireNonNull(changes.get(name))
                        .figure(name, Figure.MICROSECONDS, false, sure(name), marks.get(name), rules))
                .toList();
    }

    /** Within one build, a function that only one side has samples of is simply not called by the other. */
    private boolean oneBuild() {
        List<String> builds = pairs.stream()
                .flatMap(Pairing.Pair::runs)
                .map(run -> requireNonNullElse(profile(run).build(), requireNonNullElse(run.build(), "")))
                .distinct()
                .toList();
        return builds.size() == 1 && !builds.get(0).isEmpty();
    }

    private void markAbsent(Function<Pairing.Pair, List<RunResult>> side, Figure.Presence presence) {
        Set<String> absent = new TreeSet<>(changes.keySet());
        pairs.stream()
                .map(side)
                .flatMap(List::stream)
                .forEach(run -> profile(run).own().keySet().forEach(absent::remove));
        absent.forEach(name -> marks.put(name, presence));
    }

    /** A function that gained what vanished functions lost, alone or together, has probably taken them in. So too in reverse. */
    private void markInlined() {
        for (Figure.Presence presence : List.of(Figure.Presence.GONE, Figure.Presence.NEW)) {
            List<String> absent = changes.keySet().stream()
                    .filter(name -> marks.get(name) == presence && sure(name))
                    .toList();
            Stream.concat(absent.stream().map(List::of), Stream.of(absent)).forEach(group -> {
                double moved = group.stream().mapToDouble(this::amount).sum();
                changes.keySet().stream()
                        .filter(name -> !marks.containsKey(name)
                                && sure(name)
                                && group.stream().allMatch(one -> marks.get(one) == presence)
                                && Math.abs(amount(name) + moved) < INLINING_TOLERANCE * Math.abs(moved))
                        .min(Comparator.comparingDouble(name -> Math.abs(amount(name) + moved)))
                        .ifPresent(host -> Stream.concat(Stream.of(host), group.stream())
                                .forEach(name -> marks.put(name, Figure.Presence.INLINED)));
            });
        }
    }

    /** A function that was only renamed or inlined leaves the whole as it is. One that is now too rare to be sampled does not. */
    private boolean mayHaveMoved(String name) {
        Figure.Presence mark = marks.get(name);
        return mark != null
                && (mark == Figure.Presence.INLINED || whole.amount() / amount(name) < 1 - INLINING_TOLERANCE);
    }

    private boolean sure(String name) {
        Change change = requireNonNull(changes.get(name));
        return change.pValue() <= pLimit && change.matters(LEAST_SHARE * whole.baseline, rules);
    }

    private double amount(String name) {
        return requireNonNull(changes.get(name)).amount();
    }

    private Change change(Function<RunResult, Change.@Nullable Reading> figure) {
        return requireNonNull(Change.of(pairs, figure, FunctionTimes::wholeUs));
    }

    /** A function that is not listed had between none and a few samples. */
    private static Change.Reading reading(Breakdown.Functions profile, String name) {
        Long listed = profile.own().get(name);
        double us = profile.sampleUs() * (listed == null ? profile.unlisted() / 2.0 : listed);
        double ofSampling = 1 / (1 + HIGH_NOISE * HIGH_NOISE * us / profile.sampleUs());
        return new Change.Reading(
                us,
                us * profile.sampleUs() + USUAL_NOISE * us * USUAL_NOISE * us,
                LEAST_TRUST + (MOST_TRUST - LEAST_TRUST) * ofSampling);
    }

    private static double wholeUs(RunResult run) {
        return profile(run).samples() * profile(run).sampleUs();
    }

    private static Breakdown.Functions profile(RunResult run) {
        return requireNonNull(requireNonNull(run.breakdown()).functions());
    }

    private static SortedSet<String> methods(List<RunResult> runs) {
        return runs.stream().map(FunctionTimes::method).collect(toCollection(TreeSet::new));
    }

    private static String method(RunResult run) {
        Breakdown.Functions functions =
                requireNonNullElse(run.breakdown(), Breakdown.NONE).functions();
        return functions == null ? NOT_PROFILED : functions.method();
    }
}
