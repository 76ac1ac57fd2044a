package dev.pgtremor.core.fitness;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Culprit;
import org.jspecify.annotations.Nullable;

/**
 * For how much of a run a condition has held.
 *
 * @param toS when it last held
 * @param sum of a figure over the seconds in which it held
 * @param culprit that of the sample with the highest figure
 */
record Spell(
        double sampledS,
        double heldS,
        double toS,
        double sum,
        double highest,
        @Nullable Culprit culprit) {
    static final Spell NONE = new Spell(0, 0, 0, 0, 0, null);

    /** Less of a run is a disturbance, which is told as a spike or a shift if it matters. */
    private static final double MUCH = 1.0 / 3;
    /** One or two odd samples do not condemn a short run. */
    private static final double LEAST_S = 3;

    Spell quiet(double spanS) {
        return new Spell(sampledS + spanS, heldS, toS, sum, highest, culprit);
    }

    Spell held(double atS, double spanS, double figure, @Nullable Culprit suspect) {
        return new Spell(
                sampledS + spanS,
                heldS + spanS,
                Figures.thousandths(atS),
                sum + figure * spanS,
                Math.max(highest, figure),
                suspect != null && (figure >= highest || culprit == null) ? suspect : culprit);
    }

    boolean muchOfTheRun() {
        return Math.round(heldS) >= LEAST_S && heldS >= MUCH * sampledS;
    }

    double mean() {
        return sum / heldS;
    }

    /** Such as "for 18 of 20 s". */
    String howLong() {
        return "for " + Figures.rounded(Math.rint(heldS)) + " of " + Figures.rounded(Math.rint(sampledS)) + " s";
    }
}
