package dev.pgtremor.core.experiments;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.results.RunResult;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why some runs of a series are slower than the others.
 *
 * @param contrasts those that hold, the best first
 * @param sampled whether the runs have samples at all
 */
record Explanation(List<Contrast> contrasts, boolean sampled) {
    static final String UNKNOWN = "unknown";

    /** A factor goes before one that stands earlier in the list only if it parts the runs better by this much. */
    private static final double CLEARLY_BETTER_FIT = 0.15;

    private static final int MOST_NAMED = 2;

    /** Finds the slow runs too. */
    static Explanation within(List<RunResult> runs) {
        return of(runs, factor -> Contrast.within(factor, runs));
    }

    static Explanation between(List<RunResult> slow, List<RunResult> fast) {
        return of(Stream.concat(slow.stream(), fast.stream()).toList(), factor -> Contrast.between(factor, slow, fast));
    }

    private static Explanation of(List<RunResult> runs, Function<Factor, Optional<Contrast>> contrast) {
        if (runs.stream().noneMatch(run -> new RunSamples(run).any())) {
            return new Explanation(List.of(), false);
        }
        List<Contrast> holding = Factors.of(runs).stream()
                .flatMap(factor -> contrast.apply(factor).stream())
                .toList();
        List<Contrast> roots = holding.stream()
                .filter(one -> one.factor().basis() != Factor.Basis.SYMPTOM)
                .toList();
        List<Contrast> candidates = roots.isEmpty() ? holding : roots;
        double bestFit = candidates.stream().mapToDouble(Contrast::fit).max().orElse(0);
        Optional<Contrast> best = candidates.stream()
                .filter(one -> one.fit() > bestFit - CLEARLY_BETTER_FIT)
                .findFirst();
        Stream<Contrast> others = candidates.stream().filter(one -> one.addsTo(best.orElseThrow()));
        return new Explanation(
                Stream.concat(best.stream(), others)
                        .distinct()
                        .limit(MOST_NAMED)
                        .toList(),
                true);
    }

    /** Only the contrasts that count this run among the slow. */
    Explanation slowing(RunResult run) {
        return new Explanation(
                contrasts.stream()
                        .filter(one -> one.slow().stream()
                                .anyMatch(slow -> slow.run().id().equals(run.id())))
                        .toList(),
                sampled);
    }

    boolean found() {
        return !contrasts.isEmpty();
    }

    /** Null without samples. */
    @Nullable
    String cause() {
        return found() ? contrasts.get(0).factor().cause() : sampled ? UNKNOWN : null;
    }

    @Nullable
    Culprit culprit() {
        return found() ? contrasts.get(0).culprit() : null;
    }

    /** {@code where} leads up to what a contrast saw, as "in the slow runs, " does. */
    String describe(Function<Contrast, String> where) {
        String remedy = contrasts.get(0).factor().remedy();
        return contrasts.stream()
                        .map(one -> where.apply(one) + one.evidence() + one.size())
                        .collect(joining("; also, "))
                + (remedy == null ? "" : "; " + remedy);
    }
}
