package dev.pgtremor.core.verdicts;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.stats.Sample;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds sides that ran under different rate limits. Latency follows the load, so it then says nothing of the variants. */
final class RateLimits {
    private static final String RATE = "rate";

    /** The rate of a saved output, which shows that there was a limit but not its value. */
    private static final String UNKNOWN = "unknown";

    /** Two runs under one limit reach the same tps to within this, apart from the chance in their schedules. */
    private static final double SAME_RATE = 0.02;

    private static final double SCHEDULE_SIGMAS = 4;

    /** A side that cannot keep its rate has a queue: its latency doubles, or rises this many times as much as its tps falls. */
    private static final double QUEUE_GAIN = 5;

    private RateLimits() {}

    /** Says how the limits differ, at the first point where they do. Whoever asks for tps by name gets it regardless. */
    static Optional<String> difference(Pairing pairing, Rules rules) {
        return rules.metric() == Metric.TPS
                ? Optional.empty()
                : pairing.pairs().stream()
                        .flatMap(pair -> difference(pair, pairing.metric()).stream())
                        .findFirst();
    }

    private static Optional<String> difference(Pairing.Pair pair, Metric metric) {
        if (metric == Metric.TPS && !limited(pair.baseline()) && !limited(pair.candidate())) {
            return Optional.empty();
        }
        Set<String> before = rates(pair.baseline());
        Set<String> after = rates(pair.candidate());
        if (limited(pair.baseline())
                && limited(pair.candidate())
                && (before.contains(UNKNOWN) || after.contains(UNKNOWN))) {
            return judgedByThroughput(pair);
        }
        return before.equals(after)
                ? Optional.empty()
                : Optional.of("the rate limits differ (" + listed(after) + " against " + listed(before) + ")");
    }

    private static Optional<String> judgedByThroughput(Pairing.Pair pair) {
        Sample before = Sample.ofLogs(pair.baseline(), RunResult::tps);
        Sample after = Sample.ofLogs(pair.candidate(), RunResult::tps);
        double gap = after.mean() - before.mean();
        double chance = Math.sqrt(1 / transactions(pair.baseline()) + 1 / transactions(pair.candidate()));
        double latencyOfSlowerSide = Math.signum(gap)
                * (Sample.ofLogs(pair.baseline(), RunResult::latencyMs).mean()
                        - Sample.ofLogs(pair.candidate(), RunResult::latencyMs).mean());
        boolean fellBehind = latencyOfSlowerSide >= Math.min(StrictMath.log(2), QUEUE_GAIN * Math.abs(gap));
        if (before.size() == 0
                || after.size() == 0
                || Math.abs(gap) <= SAME_RATE + SCHEDULE_SIGMAS * chance
                || fellBehind) {
            return Optional.empty();
        }
        return Optional.of("the rate limits seem to differ (" + Figures.rounded(StrictMath.exp(after.mean()))
                + " tps against " + Figures.rounded(StrictMath.exp(before.mean())) + ")");
    }

    /** Infinite where the runs do not tell. */
    private static double transactions(List<RunResult> runs) {
        long sum = runs.stream()
                .mapToLong(run -> requireNonNullElse(run.transactions(), 0L))
                .sum();
        return sum > 0 ? sum : Double.POSITIVE_INFINITY;
    }

    private static boolean limited(List<RunResult> runs) {
        return runs.stream().anyMatch(run -> run.course().rateLimited());
    }

    private static Set<String> rates(List<RunResult> runs) {
        return runs.stream()
                .map(run -> requireNonNullElse(
                        run.parameters().get(RATE), run.course().rateLimited() ? UNKNOWN : "none"))
                .collect(Collectors.toSet());
    }

    private static String listed(Set<String> rates) {
        return rates.stream().sorted().collect(Collectors.joining(", "));
    }
}
