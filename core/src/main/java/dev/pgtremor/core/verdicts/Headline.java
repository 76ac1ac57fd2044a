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
            parts.add(change(measurement));
            clearestPoint(measurement, Verdict.REGRESSION, "worse").ifPresent(parts::add);
            if (verdict == Verdict.MIXED || (verdict == Verdict.IMPROVEMENT && !betterOverall(measurement))) {
                clearestPoint(measurement, Verdict.IMPROVEMENT, "better").ifPresent(parts::add);
            }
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

    private String change(Measurement measured) {
        double pct = Estimate.percent(measured.overall().value());
        List<Double> interval = Measurement.interval(measured.overall(), rules.alpha());
        Integer blocks = pairing.blocks();
        return candidate.name() + " has " + pairing.metric().describe(pct) + " than "
                + baseline.name()
                + (measured.points().size() > 1 ? " over " + measured.points().size() + " points" : "")
                + (blocks == null ? "" : " in " + Figures.count(blocks, "paired block"))
                + " ("
                + BigDecimal.valueOf(rules.confidencePct()).stripTrailingZeros().toPlainString() + "% interval "
                + Figures.signedPct(interval.get(0)) + " to " + Figures.signedPct(interval.get(1)) + ")";
    }

    /** If not, an improvement rests on single points, and the change over all of them would seem to deny it. */
    private boolean betterOverall(Measurement measured) {
        return rules.judge(measured.overall(), rules.alpha(), pairing.metric()) == Verdict.IMPROVEMENT;
    }

    /** The largest change among the points that have this verdict. */
    private Optional<String> clearestPoint(Measurement measured, Verdict wanted, String word) {
        Set<String> varying = Parameters.varying(
                measured.points().stream().map(Comparison.Point::parameters).toList());
        return measured.points().stream()
                .filter(point -> !varying.isEmpty() && point.verdict() == wanted)
                .max(Comparator.comparingDouble(point -> Math.abs(point.changePct())))
                .map(point -> "at " + point.parameters().only(varying::contains) + " it is surely " + word + ", with "
                        + pairing.metric().describe(point.changePct()));
    }
}
