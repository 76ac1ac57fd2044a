package dev.pgtremor.core.experiments;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.results.Conditions;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.stats.Sample;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Slow runs that have a factor, against fast runs that hardly have it. A handful of runs can pass no rank test, so it goes
 * by size.
 *
 * @param fit the share of the variance of these runs' log tps that lies between the two groups
 */
record Contrast(Factor factor, List<Observation> slow, List<Observation> fast, double fit) {
    /** The fast runs have at most this much of what the slow ones have. */
    private static final double SMALL = 1 / 3.0;

    /** A factor that took less of a run than this is within the error of the samples. */
    private static final double LEAST_SHARE = 0.05;

    /** Groups that are closer than this are not slow and fast. */
    private static final double LEAST_LOSS = 0.04;

    /** The factor accounts for at least this much of the loss. The rest is for caches gone cold, and for the noise. */
    private static final double LEAST_EXPLAINED = 0.4;

    /** A cost that was measured is one even among much noise; this still lets two factors share a series. */
    private static final double LEAST_FIT_IF_MEASURED = 0.3;

    private static final double LEAST_FIT = 0.5;

    record Observation(RunResult run, Factor.Reading reading, double logTps) {
        double share() {
            return reading.share();
        }
    }

    /** Orders the runs by the factor, and cuts them where that parts the slow from the fast best. */
    static Optional<Contrast> within(Factor factor, List<RunResult> runs) {
        List<Observation> all = observe(factor, runs);
        if (2 * all.size() <= runs.size()
                || all.size() < 3
                || all.get(all.size() - 1).share() < LEAST_SHARE) {
            return Optional.empty();
        }
        Sample logs = Sample.of(all.stream().mapToDouble(Observation::logTps));
        List<Contrast> cuts = new ArrayList<>();
        double fastSum = 0;
        for (int cut = 1; cut < all.size(); cut++) {
            fastSum += all.get(cut - 1).logTps() - logs.mean();
            double fit = fastSum
                    * fastSum
                    * all.size()
                    / cut
                    / (all.size() - cut)
                    / (logs.variance() * logs.degreesOfFreedom());
            if (fit >= (factor.basis() == Factor.Basis.MEASURED ? LEAST_FIT_IF_MEASURED : LEAST_FIT)) {
                cuts.add(new Contrast(factor, all.subList(cut, all.size()), all.subList(0, cut), fit));
            }
        }
        return cuts.stream()
                .sorted(Comparator.comparingDouble(cut -> -cut.fit))
                .filter(Contrast::holds)
                .findFirst();
    }

    /** For groups that are given. */
    static Optional<Contrast> between(Factor factor, List<RunResult> slow, List<RunResult> fast) {
        List<Observation> having = observe(factor, slow);
        List<Observation> lacking = observe(factor, fast);
        return 2 * having.size() <= slow.size() || 2 * lacking.size() <= fast.size()
                ? Optional.empty()
                : Optional.of(new Contrast(factor, having, lacking, 1)).filter(Contrast::holds);
    }

    /** In the order of the factor's share. */
    private static List<Observation> observe(Factor factor, List<RunResult> runs) {
        List<Observation> all = new ArrayList<>();
        for (RunResult run : runs) {
            Factor.Reading reading = factor.reading().apply(run);
            if (reading != null) {
                all.add(new Observation(run, reading, StrictMath.log(requireNonNull(run.tps()))));
            }
        }
        all.sort(Comparator.comparingDouble(Observation::share));
        return all;
    }

    private boolean holds() {
        double inSlow = mean(slow, Observation::share);
        double inFast = mean(fast, Observation::share);
        return slow.get(0).share() >= LEAST_SHARE
                && slow.get(0).share() > fast.get(fast.size() - 1).share()
                && fast.get(fast.size() - 1).share() <= 2 * SMALL * inSlow
                && inFast <= SMALL * inSlow
                && loss() >= LEAST_LOSS
                && explained() >= LEAST_EXPLAINED;
    }

    /** Whether it is worth naming beside another: its cost is known, or it tells of other runs. */
    boolean addsTo(Contrast first) {
        List<String> told = first.slow.stream().map(one -> one.run().id()).toList();
        return factor.basis() != Factor.Basis.BOUNDED
                || slow.stream().anyMatch(one -> !told.contains(one.run().id()));
    }

    /** The share of the fast runs' throughput that the slow ones lack. */
    private double loss() {
        return 1 - tps(slow) / tps(fast);
    }

    /** What the factor took of all that it left the fast runs, as a share of the loss. */
    private double explained() {
        double inFast = mean(fast, Observation::share);
        return (mean(slow, Observation::share) - inFast) / (1 - inFast) / loss();
    }

    /** Such as "3 runs that are 81% slower than the other 6". */
    String groups() {
        return Figures.count(slow.size(), "run") + (slow.size() == 1 ? " that is " : " that are ")
                + Figures.fixed(100 * loss(), 0) + "% slower than the other"
                + (fast.size() == 1 ? "" : " " + fast.size());
    }

    /** What was seen in the slow runs, and how much of it in the fast ones. */
    String evidence() {
        Culprit culprit = culprit();
        return factor.sentence()
                        .apply(slow.stream().map(Observation::run).toList())
                        .replace(Factor.AMOUNT, amount(slow))
                + " (against " + amount(fast) + ")"
                + (culprit == null
                        ? ""
                        : ", because of " + culprit.who()
                                + (culprit.relation() == null
                                        ? ""
                                        : ", which held " + Figures.printable(culprit.relation())));
    }

    /** Empty where the factor's cost was not measured. */
    String size() {
        if (factor.basis() == Factor.Basis.BOUNDED) {
            return "";
        }
        return "; that accounts for "
                + (explained() >= 0.95 ? "all" : "about " + 10 * Math.round(10 * explained()) + "%") + " of the loss";
    }

    /** Whoever was seen for longest in one of the slow runs. */
    @Nullable
    Culprit culprit() {
        String role = factor.role();
        return role == null
                ? null
                : slow.stream()
                        .map(one -> new RunSamples(one.run()).suspect(role))
                        .filter(Objects::nonNull)
                        .max(Comparator.comparingDouble(Conditions.Suspect::share))
                        .map(Conditions.Suspect::culprit)
                        .orElse(null);
    }

    private String amount(List<Observation> group) {
        double amount = mean(group, one -> one.reading().amount());
        return Figures.rounded(
                        amount >= 10 || !factor.unit().isEmpty() ? Math.rint(amount) : Math.rint(10 * amount) / 10)
                + factor.unit();
    }

    private static double tps(List<Observation> group) {
        return StrictMath.exp(mean(group, Observation::logTps));
    }

    private static double mean(List<Observation> group, ToDoubleFunction<Observation> figure) {
        return group.stream().mapToDouble(figure).average().orElseThrow();
    }
}
