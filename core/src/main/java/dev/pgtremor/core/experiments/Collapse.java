package dev.pgtremor.core.experiments;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Finding;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Throughput that falls away past its peak as clients grow. */
final class Collapse {
    private static final double MOST_FALL = 0.2;
    private static final String CLIENTS = "clients";

    private Collapse() {}

    /** The finding belongs to the series at the bottom of the fall, and keeps its id when the bottom moves. */
    static Optional<Finding> at(Series series, List<Series> all) {
        if (series.key().workload().number(CLIENTS) == null) {
            return Optional.empty();
        }
        Series.Key curveKey = curveOf(series);
        List<Series> curve = all.stream()
                .filter(other -> other.key().workload().number(CLIENTS) != null
                        && curveOf(other).equals(curveKey))
                .sorted(Comparator.comparingDouble(Collapse::clients))
                .toList();
        if (curve.size() < 2) {
            return Optional.empty();
        }
        Comparator<Series> byTps =
                Comparator.comparingDouble(other -> other.tps().mean());
        Series peak = Collections.max(curve, byTps);
        Series bottom = Collections.min(curve.subList(curve.indexOf(peak), curve.size()), byTps);
        double fall = 1 - bottom.tps().mean() / peak.tps().mean();
        if (!bottom.equals(series) || fall <= MOST_FALL) {
            return Optional.empty();
        }
        return Optional.of(series.finding(
                curveKey.id() + ".curve",
                Finding.Kind.COLLAPSE,
                null,
                series.key().variant() + " peaks with " + Figures.rounded(clients(peak)) + " clients at "
                        + Figures.rounded(peak.tps().mean()) + " tps, and falls by " + Figures.fixed(100 * fall, 0)
                        + "% to " + Figures.rounded(bottom.tps().mean()) + " with "
                        + Figures.rounded(clients(bottom))));
    }

    /** Threads usually grow with the clients. */
    private static Series.Key curveOf(Series series) {
        Series.Key key = series.key();
        return new Series.Key(
                key.experiment(),
                key.variant(),
                key.revision(),
                key.workload().only(name -> !name.equals(CLIENTS) && !name.equals("threads")));
    }

    private static double clients(Series series) {
        return requireNonNull(series.key().workload().number(CLIENTS));
    }
}
