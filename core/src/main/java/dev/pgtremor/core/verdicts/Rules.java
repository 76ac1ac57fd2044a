package dev.pgtremor.core.verdicts;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Criteria;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.stats.Estimate;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The thresholds of a verdict.
 *
 * @param minChangePct a smaller change does not count, however significant
 * @param noChangePct "no change" needs the whole interval within this
 * @param metric null for tps, or latency where a rate limit fixes tps
 * @param ignored parameters that are not to tell runs apart
 */
public record Rules(
        double confidencePct,
        double minChangePct,
        double noChangePct,
        @Nullable Metric metric,
        Set<String> ignored) {
    public static final Rules USUAL = new Rules(99, 1, 2, null, Set.of());

    public Rules {
        if (confidencePct < 50 || confidencePct >= 100) {
            throw Failure.badInput("the confidence must be at least 50 and less than 100, as in 99");
        }
        ignored = Collections.unmodifiableSortedSet(new TreeSet<>(ignored));
    }

    /** The rules of the latest-started finished run that carries any, as the runs of a sweep do; else the usual ones. */
    public static Rules carriedBy(List<RunResult> runs) {
        return runs.stream()
                .filter(run -> run.criteria() != null && run.status() != RunStatus.RUNNING)
                .max(Comparator.comparingLong(RunResult::startMs).thenComparing(RunResult::id))
                .map(RunResult::criteria)
                .map(Rules::of)
                .orElse(USUAL);
    }

    private static Rules of(Criteria criteria) {
        Metric metric = Stream.of(Metric.values())
                .filter(known -> known.label().equals(criteria.metric()))
                .findFirst()
                .orElse(null);
        return new Rules(criteria.confidencePct(), criteria.minChangePct(), criteria.noChangePct(), metric, Set.of());
    }

    /** These rules in the form in which a run carries them. */
    public Criteria criteria() {
        return new Criteria(metric == null ? null : metric.label(), confidencePct, minChangePct, noChangePct);
    }

    double alpha() {
        return 1 - confidencePct / 100;
    }

    /** The evidence that a finding needs: 100 at a confidence of 99%. */
    public double enoughEvidence() {
        return 1 / alpha();
    }

    Verdict judge(Estimate change, double alpha, Metric metric) {
        return judge(change, alpha, metric, 0);
    }

    /** One point of many can overrule them all, so its whole interval must lie beyond the least change. */
    Verdict judgeOneOfMany(Estimate change, double alpha, Metric metric) {
        return judge(change, alpha, metric, StrictMath.log1p(minChangePct / 100));
    }

    private Verdict judge(Estimate change, double alpha, Metric metric, double clearance) {
        double margin = change.margin(alpha);
        if (Math.abs(change.value()) > margin + clearance
                && Math.abs(Estimate.percent(change.value())) >= minChangePct) {
            return change.value() * metric.goodSign() < 0 ? Verdict.REGRESSION : Verdict.IMPROVEMENT;
        }
        boolean inside = Estimate.percent(change.value() - margin) > -noChangePct
                && Estimate.percent(change.value() + margin) < noChangePct;
        return inside ? Verdict.NO_CHANGE : Verdict.INCONCLUSIVE;
    }
}
