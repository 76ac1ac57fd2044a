package dev.pgtremor.core.experiments;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Throughput that falls away past its peak as clients grow. */
final class Collapse {
    private static final double MOST_FALL = 0.2;
    private static final String CLIENTS = "clients";

    private Collapse() {}

    /** Each finding belongs to the series at the bottom of the fall, and keeps its id when the bottom moves. */
    static Map<Series.Key, Finding> among(List<Series> all) {
        Map<Series.Key, Finding> findings = new HashMap<>();
        all.stream()
                .filter(series -> series.key().workload().number(CLIENTS) != null)
                .collect(Collectors.groupingBy(series -> curveOf(series.key())))
                .forEach((key, curve) -> examine(key, curve, findings));
        return findings;
    }

    static String findingId(Series.Key curve) {
        return curve.id() + ".curve";
    }

    private static void examine(Series.Key key, List<Series> points, Map<Series.Key, Finding> findings) {
        List<Series> curve = points.stream()
                .sorted(Comparator.comparingDouble(Collapse::clients))
                .toList();
        Comparator<Series> byTps = Comparator.comparingDouble(Collapse::tps);
        Series peak = Collections.max(curve, byTps);
        Series bottom = Collections.min(curve.subList(curve.indexOf(peak), curve.size()), byTps);
        double fall = 1 - tps(bottom) / tps(peak);
        if (fall > MOST_FALL) {
            String message = name(key) + " peaks with " + Figures.rounded(clients(peak)) + " clients at "
                    + Figures.rounded(tps(peak)) + " tps, and falls by " + Figures.fixed(100 * fall, 0)
                    + "% to " + Figures.rounded(tps(bottom)) + " tps with " + Figures.rounded(clients(bottom))
                    + (peak.runs().size() > 1 || bottom.runs().size() > 1 ? " (geometric means)" : "");
            findings.put(bottom.key(), bottom.finding(findingId(key), Finding.Kind.COLLAPSE, null, message));
        }
    }

    /** What the series of one curve over clients share. Threads usually grow with the clients. */
    static Series.Key curveOf(Series.Key key) {
        return new Series.Key(
                key.experiment(),
                key.variant(),
                key.revision(),
                key.workload().only(name -> !name.equals(CLIENTS) && !name.equals("threads")));
    }

    /** A variant has a peak for each revision and each workload, so the name tells which this is. */
    private static String name(Series.Key curve) {
        String workload = curve.workload().only(name -> !name.equals("tool")).toString();
        return curve.variant()
                + (curve.revision() == null ? "" : " (revision " + curve.revision() + ")")
                + (workload.isEmpty() ? "" : " at " + workload);
    }

    private static double tps(Series series) {
        return requireNonNull(series.geomean(RunResult::tps));
    }

    private static double clients(Series series) {
        return requireNonNull(series.key().workload().number(CLIENTS));
    }
}
