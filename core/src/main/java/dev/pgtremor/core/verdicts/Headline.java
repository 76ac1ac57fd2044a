package dev.pgtremor.core.verdicts;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.stats.Estimate;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A verdict in one sentence. Failures and unpaired points are part of it, so that a crashing patch cannot look good. */
record Headline(
        Verdict verdict,
        Arm baseline,
        Arm candidate,
        Pairing pairing,
        @Nullable Measurement measurement,
        @Nullable String differentRates,
        Rules rules) {
    String sentence() {
        List<String> parts = new ArrayList<>();
        if (differentRates != null) {
            parts.add(differentRates + ", so " + candidate.name() + " cannot be judged against " + baseline.name());
        } else if (measurement != null) {
            parts.addAll(changes(measurement));
            if (measurement.spread() == Comparison.Spread.STEADIER
                    || measurement.spread() == Comparison.Spread.NOISIER) {
                parts.add("its runs are " + measurement.spread().label());
            }
            if (!measurement.repeated()) {
                parts.add(pairing.paired() ? "this rests on single blocks" : "this rests on single runs");
            }
        }
        for (Arm arm : List.of(candidate, baseline)) {
            if (arm.failed() > 0) {
                parts.add(arm.failed() + " of "
                        + Figures.count((long) arm.failed() + arm.complete().size(), "run") + " of " + arm.name()
                        + " failed");
            }
        }
        Failures failures = Failures.of(baseline, candidate);
        if (!failures.onlyTheCandidates() && failures.surelyMoreOfTheCandidates()) {
            parts.add(candidate.name() + " surely fails more often");
        }
        if (!pairing.unpaired().isEmpty()) {
            parts.add(Figures.count(pairing.unpaired().size(), "point") + " ran on one side only");
        }
        if (parts.isEmpty()
                && !baseline.lockBlocks().isEmpty()
                && !candidate.lockBlocks().isEmpty()) {
            parts.add("lock counts alone show where the waiting moved, but not whether " + candidate.name()
                    + " is faster");
        }
        if (parts.isEmpty()) {
            parts.add("there are no results of both " + baseline.name() + " and " + candidate.name() + " to compare");
        }
        String label = verdict.label().replace('-', ' ');
        return label.substring(0, 1).toUpperCase(Locale.ROOT) + label.substring(1) + ": " + String.join("; ", parts)
                + ".";
    }

    /** What decided the verdict comes first. If a point did, the change over all points would seem to deny it. */
    private List<String> changes(Measurement measured) {
        double pct = Estimate.percent(measured.overall().value());
        String interval = interval(Measurement.interval(measured.overall(), rules.alpha()));
        int points = measured.points().size();
        Integer count = pairing.blocks();
        String blocks = count == null ? "" : " in " + Figures.count(count, "paired block");
        Verdict overall = rules.judge(measured.overall(), rules.alpha(), pairing.metric());
        Verdict direction = verdict.worse() ? Verdict.REGRESSION : Verdict.IMPROVEMENT;
        Comparison.Point deciding = verdict.changed() && overall != direction
                ? clearestPoint(measured, direction).orElse(null)
                : null;
        List<String> parts = new ArrayList<>();
        if (deciding == null) {
            parts.add(has(pct) + (points > 1 ? " over " + points + " points" : "") + blocks + interval);
            aside(measured, Verdict.REGRESSION, "worse").ifPresent(parts::add);
        } else {
            parts.add(has(deciding.changePct()) + " " + place(measured, deciding) + interval(deciding.intervalPct()));
        }
        if (verdict == Verdict.MIXED) {
            aside(measured, Verdict.IMPROVEMENT, "better").ifPresent(parts::add);
        }
        if (deciding != null) {
            parts.add("over the " + points + " points" + blocks + " it has "
                    + pairing.metric().describe(pct) + (overall == Verdict.INCONCLUSIVE ? ", which is not sure" : "")
                    + interval);
        }
        return parts;
    }

    private String has(double changePct) {
        return candidate.name() + " has " + pairing.metric().describe(changePct) + " than " + baseline.name();
    }

    private String interval(List<Double> ends) {
        return " ("
                + BigDecimal.valueOf(rules.confidencePct()).stripTrailingZeros().toPlainString() + "% interval "
                + Figures.signedPct(ends.get(0)) + " to " + Figures.signedPct(ends.get(1)) + ")";
    }

    private Optional<String> aside(Measurement measured, Verdict wanted, String word) {
        return clearestPoint(measured, wanted)
                .map(point -> place(measured, point) + " it is surely " + word + ", with "
                        + pairing.metric().describe(point.changePct()));
    }

    /** The largest change among several points that have this verdict. */
    private static Optional<Comparison.Point> clearestPoint(Measurement measured, Verdict wanted) {
        return measured.points().stream()
                .filter(point -> measured.points().size() > 1 && point.verdict() == wanted)
                .max(Comparator.comparingDouble(point -> Math.abs(point.changePct())));
    }

    private static String place(Measurement measured, Comparison.Point point) {
        Set<String> varying = Parameters.varying(
                measured.points().stream().map(Comparison.Point::parameters).toList());
        return "at " + point.parameters().only(varying::contains);
    }
}
