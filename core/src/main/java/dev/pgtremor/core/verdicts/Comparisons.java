package dev.pgtremor.core.verdicts;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.stats.Estimate;
import dev.pgtremor.core.stats.Sample;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The verdict, the same for the compare command and for the fluctuation job. It depends on the set of runs, not on their order. */
public final class Comparisons {
    /** A run that lost more of its time than this to a stall cannot alone carry a verdict. */
    private static final double STALLED_SHARE = 0.1;

    private Comparisons() {}

    public static Comparison compare(Arm baseline, Arm candidate, Rules rules) {
        return compare(baseline, candidate, rules, pairing -> Reasons.of(pairing, rules));
    }

    /** The same without costs, statements and functions, which take most of the time where runs were profiled. */
    public static Comparison verdictAlone(Arm baseline, Arm candidate, Rules rules) {
        return compare(baseline, candidate, rules, pairing -> Reasons.NONE);
    }

    private static Comparison compare(Arm allBaseline, Arm allCandidate, Rules rules, Function<Pairing, Reasons> why) {
        Arm latestBaseline = allBaseline.ofLatestRevision();
        Arm latestCandidate = allCandidate.ofLatestRevision();
        Blocks sides = Blocks.of(latestBaseline, latestCandidate);
        Arm baseline = sides.baseline();
        Arm candidate = sides.candidate();
        Pairing pairing = Pairing.of(sides, rules);
        Metric metric = pairing.metric();
        Measurement measured = Measurement.of(pairing.pairs(), metric, rules);
        Caveats caveats = new Caveats(pairing);
        String rates = RateLimits.difference(pairing, rules).orElse(null);
        if (measured != null && rates != null) {
            measured = measured.unjudged();
            caveats.add("rate-limits", rates + ", and latency follows the load; run both sides at one rate");
        }
        Verdict verdict = measured == null
                ? Verdict.INCONCLUSIVE
                : unlessAStallCarriesIt(measured.verdict(), pairing, rules, caveats);
        if (measured != null && verdict != measured.verdict()) {
            measured = measured.withoutSureChanges();
        }
        if (Failures.of(baseline, candidate).makeARegression()) {
            verdict = Verdict.REGRESSION;
        }
        caveats.addLeftOut(allBaseline, latestBaseline, baseline);
        caveats.addLeftOut(allCandidate, latestCandidate, candidate);
        DesignCaveats design = new DesignCaveats(pairing, caveats);
        design.addLeftOut(sides);
        if (measured != null) {
            design.add(measured, verdict);
        }
        FunctionTimes.unlike(pairing).ifPresent(how -> caveats.add("unlike-profiles", how));
        Reasons reasons = rates == null ? why.apply(pairing) : Reasons.NONE;
        // On a shared CPU a backend that was woken shows its old wait event until it runs, so the plain shares mislead.
        Predicate<Comparison.Wait> told = wait -> !pairing.paired() || reasons.surelyChanged(wait.name());
        PointsCompared points = new PointsCompared(measured == null ? List.of() : measured.points(), metric);
        return new Comparison(
                verdict,
                new Headline(verdict, baseline, candidate, pairing, measured, rates, rules).sentence(),
                metric,
                measured == null ? null : Estimate.percent(measured.overall().value()),
                measured == null ? null : Measurement.interval(measured.overall(), rules.alpha()),
                rules.confidencePct(),
                measured == null ? 1 : measured.evidence(),
                measured == null || rates != null || verdict != Verdict.INCONCLUSIVE
                        ? null
                        : measured.furtherRuns(rules, metric),
                measured == null ? Comparison.Spread.UNKNOWN : measured.spread(),
                side(baseline, pairing, Pairing.Pair::baseline, points.peak(Comparison.Point::baseline)),
                side(candidate, pairing, Pairing.Pair::candidate, points.peak(Comparison.Point::candidate)),
                points.worst(),
                points.onset(),
                withWaits(points.points(), pairing, told),
                pairing.unpaired().size(),
                Waits.between(baseline, candidate, pairing).stream()
                        .filter(told)
                        .toList(),
                differences(pairing),
                caveats.finish(measured, rules),
                pairing.design(),
                pairing.blocks(),
                reasons.explanation(),
                reasons.costs().figures(),
                reasons.statements(),
                reasons.functions());
    }

    /** The two sides with only the runs that the verdict's figures rest on; without figures, with those of their latest revision. */
    public static List<Arm> judgedRuns(Arm allBaseline, Arm allCandidate, Rules rules) {
        Arm baseline = allBaseline.ofLatestRevision();
        Arm candidate = allCandidate.ofLatestRevision();
        Pairing pairing = Pairing.of(Blocks.of(baseline, candidate), rules);
        return pairing.pairs().isEmpty()
                ? List.of(baseline, candidate)
                : List.of(
                        new Arm(baseline.name(), pairing.runs(Pairing.Pair::baseline)),
                        new Arm(candidate.name(), pairing.runs(Pairing.Pair::candidate)));
    }

    /** Says why these sides have results and yet no point in common, if that is so. */
    public static Optional<String> mismatch(Arm allBaseline, Arm allCandidate, Rules rules) {
        Arm baseline = allBaseline.ofLatestRevision();
        Arm candidate = allCandidate.ofLatestRevision();
        Pairing pairing = Pairing.of(Blocks.of(baseline, candidate), rules);
        for (Arm arm : List.of(baseline, candidate)) {
            if (!arm.complete().isEmpty()
                    && Sample.ofLogs(arm.complete(), pairing.metric()::of).size() == 0) {
                return Optional.of("no run of " + arm.name() + " has a figure for "
                        + pairing.metric().label()
                        + (pairing.metric() == Metric.CPU
                                ? ", which is recorded for the whole of a run whose client and server are on this machine"
                                : "")
                        + "; choose another --metric");
            }
        }
        if (!pairing.pairs().isEmpty()
                || baseline.complete().isEmpty()
                || candidate.complete().isEmpty()) {
            return Optional.empty();
        }
        if (Blocks.of(baseline, candidate).paired()) {
            return Optional.empty();
        }
        String name = pairing.unshared();
        if (name == null) {
            return Optional.of(baseline.name() + " and " + candidate.name()
                    + " have no set of parameters in common; --ignore-param pools runs that differ in one");
        }
        return Optional.of("the sides share no value of " + name + ": " + baseline.name() + " has "
                + listed(baseline.complete(), name) + ", and " + candidate.name() + " has "
                + listed(candidate.complete(), name) + "; run them alike, or pool them with --ignore-param " + name);
    }

    /** Whether failures alone make this comparison a regression: only the candidate has any, or it surely has more. */
    public static boolean failuresDecide(Comparison comparison) {
        return Failures.of(comparison).makeARegression();
    }

    /** Whether runs of the candidate failed, and none of the baseline. */
    public static boolean onlyCandidateFailed(Comparison comparison) {
        return Failures.of(comparison).onlyTheCandidates();
    }

    private static Verdict unlessAStallCarriesIt(Verdict verdict, Pairing pairing, Rules rules, Caveats caveats) {
        Verdict standing = verdict;
        for (Pairing.Pair pair : pairing.pairs()) {
            for (List<RunResult> cell : List.of(pair.baseline(), pair.candidate())) {
                List<RunResult> stalled = cell.stream()
                        .filter(run -> run.course().stalledS() > STALLED_SHARE * run.elapsedS())
                        .toList();
                // Where several runs of a point stalled, the stall is the result.
                if (stalled.size() == 1) {
                    RunResult run = stalled.get(0);
                    boolean carries = verdict.changed() && !holdsWithout(run, verdict, pairing, rules);
                    standing = carries ? Verdict.INCONCLUSIVE : standing;
                    caveats.add(
                            "stalled-run",
                            "run " + run.id() + " lost "
                                    + Figures.rounded(run.course().stalledS()) + " of its "
                                    + Figures.rounded(run.elapsedS()) + " s to a stall"
                                    + (carries ? ", and the verdict would rest on it alone; repeat it" : ""));
                }
            }
        }
        return standing;
    }

    private static boolean holdsWithout(RunResult run, Verdict verdict, Pairing pairing, Rules rules) {
        Measurement rest = Measurement.of(pairing.only(other -> !other.equals(run)), pairing.metric(), rules);
        return rest != null && rest.verdict().changed() && rest.verdict().worse() == verdict.worse();
    }

    private static List<Comparison.Point> withWaits(
            List<Comparison.Point> points, Pairing pairing, Predicate<Comparison.Wait> told) {
        return IntStream.range(0, points.size())
                .mapToObj(i -> points.get(i)
                        .withWaits(Waits.at(pairing.pairs().get(i)).stream()
                                .filter(told)
                                .toList()))
                .toList();
    }

    private static Comparison.Side side(
            Arm arm, Pairing pairing, Function<Pairing.Pair, List<RunResult>> side, @Nullable Parameters peak) {
        List<List<RunResult>> cells = pairing.pairs().stream().map(side).toList();
        Sample squaredCvs = Sample.of(Sample.known(
                        cells,
                        cell -> Sample.of(Sample.known(cell, pairing.metric()::of))
                                .cvPct())
                .map(cv -> cv * cv));
        return new Comparison.Side(
                arm.name(),
                arm.complete().size(),
                arm.failed(),
                typical(cells, RunResult::tps),
                typical(cells, RunResult::latencyMs),
                typical(cells, RunResult::stddevMs),
                squaredCvs.size() == 0 ? null : Math.sqrt(squaredCvs.mean()),
                peak);
    }

    private static @Nullable Double typical(List<List<RunResult>> cells, Function<RunResult, @Nullable Double> figure) {
        return Sample.ofLogs(cells, cell -> Sample.ofLogs(cell, figure).geometricMean())
                .geometricMean();
    }

    private static List<Comparison.Difference> differences(Pairing pairing) {
        List<RunResult> baseline = pairing.runs(Pairing.Pair::baseline);
        List<RunResult> candidate = pairing.runs(Pairing.Pair::candidate);
        Stream<Comparison.Difference> parameters = pairing.compared().stream()
                .filter(name -> !baseline.isEmpty())
                .map(name -> new Comparison.Difference(name, listed(baseline, name), listed(candidate, name)));
        return Stream.concat(parameters, Circumstances.between(baseline, candidate).stream())
                .toList();
    }

    private static String listed(List<RunResult> runs, String name) {
        return Pairing.values(runs, name).stream()
                .map(value -> value.isEmpty() ? "none" : value)
                .collect(joining(", "));
    }
}
