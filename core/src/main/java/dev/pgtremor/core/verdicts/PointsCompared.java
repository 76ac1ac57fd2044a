package dev.pgtremor.core.verdicts;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.Verdict;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Finds the peak, the worst point and the onset of a regression, which an average over a grid would hide. */
record PointsCompared(List<Comparison.Point> points, Metric metric) {
    @Nullable
    Parameters peak(Function<Comparison.Point, Comparison.Cell> side) {
        return best(point -> metric.goodSign() * side.apply(point).value());
    }

    @Nullable
    Parameters worst() {
        return best(point -> -metric.goodSign() * point.changePct());
    }

    /** The onset is sought along clients where those vary, and else along the first numeric parameter that does. */
    @Nullable
    Parameters onset() {
        List<Parameters> all = points.stream().map(Comparison.Point::parameters).toList();
        return Parameters.varying(all).stream()
                .filter(name -> all.stream().allMatch(point -> point.number(name) != null))
                .min(Comparator.comparing(name -> !name.equals("clients")))
                .map(this::onsetAlong)
                .orElse(null);
    }

    private @Nullable Parameters onsetAlong(String axis) {
        ToDoubleFunction<Comparison.Point> place =
                point -> requireNonNull(point.parameters().number(axis));
        double lastSound = points.stream()
                .filter(point -> point.verdict() != Verdict.REGRESSION)
                .mapToDouble(place)
                .max()
                .orElse(Double.NEGATIVE_INFINITY);
        return points.stream()
                .filter(point -> place.applyAsDouble(point) > lastSound)
                .min(Comparator.comparingDouble(place))
                .map(point -> point.parameters().only(axis::equals))
                .orElse(null);
    }

    private @Nullable Parameters best(ToDoubleFunction<Comparison.Point> score) {
        return points.size() < 2
                ? null
                : Collections.max(points, Comparator.comparingDouble(score)).parameters();
    }
}
