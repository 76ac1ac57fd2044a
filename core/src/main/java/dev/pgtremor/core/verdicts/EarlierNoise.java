package dev.pgtremor.core.verdicts;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.stats.Sample;
import dev.pgtremor.core.stats.Variance;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The noise that other runs show for a point which each side ran once: those of its series, and of its other revisions. */
final class EarlierNoise {
    /** With fewer, the interval would be wider than the assumed noise makes it, however well the runs agree. */
    private static final int LEAST_DEGREES_OF_FREEDOM = 3;

    private final Map<List<Object>, List<RunResult>> byPoint;
    private final Metric metric;

    /** The candidate's own runs are left out, so that a real change cannot pass for noise. */
    EarlierNoise(Arm baseline, Arm candidate, Metric metric) {
        this.metric = metric;
        if (baseline.others().isEmpty() && candidate.others().isEmpty()) {
            byPoint = Map.of();
            return;
        }
        Set<String> judged = candidate.runs().stream().map(RunResult::id).collect(toSet());
        byPoint = Stream.of(baseline.runs(), baseline.others(), candidate.others())
                .flatMap(List::stream)
                .filter(run -> run.status() == RunStatus.COMPLETE && run.block() == null && !judged.contains(run.id()))
                .collect(groupingBy(EarlierNoise::pointOf));
    }

    /** The variance of one run's logarithm, averaged over the two sides; empty where too little is known. */
    Optional<Variance> at(RunResult baseline, RunResult candidate) {
        if (byPoint.isEmpty()) {
            return Optional.empty();
        }
        List<Variance> sides = Stream.of(pointOf(baseline), pointOf(candidate))
                .distinct()
                .map(this::withinRevisions)
                .filter(noise -> noise.degreesOfFreedom() >= LEAST_DEGREES_OF_FREEDOM
                        || noise.value() > Noise.ASSUMED * Noise.ASSUMED)
                .toList();
        return sides.isEmpty()
                ? Optional.empty()
                : Optional.of(Variance.sum(sides).times(1.0 / sides.size()));
    }

    private Variance withinRevisions(List<Object> point) {
        Function<RunResult, String> revision = run -> String.valueOf(run.revision());
        return Variance.pooled(byPoint.getOrDefault(point, List.of()).stream()
                .distinct()
                .sorted(Comparator.comparingLong(RunResult::startMs)
                        .thenComparing(RunResult::id)
                        .reversed())
                .limit(Arm.SERIES_LIMIT)
                .collect(groupingBy(revision))
                .values()
                .stream()
                .map(runs -> Sample.ofLogs(runs, metric::of))
                .toList());
    }

    private static List<Object> pointOf(RunResult run) {
        return List.of(run.experiment(), run.variant(), run.workload());
    }
}
