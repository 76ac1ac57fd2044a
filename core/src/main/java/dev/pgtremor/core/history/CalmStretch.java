package dev.pgtremor.core.history;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntPredicate;

/** Finds where a track calmed down after a rough past, whose swings say nothing of today's noise. */
final class CalmStretch {
    /** A change is measured against at least this many calm revisions. */
    static final int LEAST_REVISIONS = 4;

    /** Revisions that scatter by less than this are no rough past. Seeking calm among them would only add false alarms. */
    private static final double ROUGH = 0.04 * 0.04;

    /** Calm is a third of the standard deviation, or less. */
    private static final double VARIANCE_RATIO = 9;

    /** Revisions that agree better than this gain nothing by it. */
    private static final double LEAST_VARIANCE = 0.005 * 0.005;

    /** A level that the past has seen must last until chance would order the revisions so only once in this many times. */
    private static final double ORDERINGS = 2000;

    private CalmStretch() {}

    /**
     * The place from which on the revisions are most surely calmer than this variance, judged by their successive
     * differences. The largest of those is left out, since it may be the change that is sought.
     *
     * @param isCut tells the places of known changes, which are no noise either
     */
    static OptionalInt start(List<RevisionSample> samples, int oldest, double variance, IntPredicate isCut) {
        OptionalInt best = OptionalInt.empty();
        double bestGain = 0;
        double squares = 0;
        double largest = 0;
        int differences = 0;
        for (int from = samples.size() - 2; from > oldest && variance > ROUGH; from--) {
            if (!isCut.test(from + 1)) {
                squares += squaredJump(samples, from + 1);
                differences++;
            }
            int earliestChange = from + LEAST_REVISIONS;
            if (earliestChange < samples.size()) {
                largest = Math.max(largest, isCut.test(earliestChange) ? 0 : squaredJump(samples, earliestChange));
                double ratio =
                        variance / Math.max(LEAST_VARIANCE, (squares - largest) / (2 * Math.max(1, differences - 1)));
                double gain = ratio < VARIANCE_RATIO ? 0 : (differences - 1) * StrictMath.log(ratio);
                if (gain > bestGain) {
                    bestGain = gain;
                    best = OptionalInt.of(from);
                }
            }
        }
        return best;
    }

    /**
     * Whether a new level is more than the rough past coming back, as it does where runs fall into two modes. It is, if it
     * lies beyond all of that past, or once it has lasted too long for chance.
     */
    static boolean isNews(List<RevisionSample> past, int calmRevisions, List<RevisionSample> level, double change) {
        DoubleSummaryStatistics seen =
                past.stream().mapToDouble(RevisionSample::mean).summaryStatistics();
        double beyond =
                change > 0 ? RevisionSample.mean(level) - seen.getMax() : seen.getMin() - RevisionSample.mean(level);
        double orderings = 1;
        for (int i = 1; i <= level.size(); i++) {
            orderings *= (calmRevisions + i) / (double) i;
        }
        return beyond > Math.abs(change) / 2 || orderings >= ORDERINGS;
    }

    private static double squaredJump(List<RevisionSample> samples, int place) {
        double jump = samples.get(place).mean() - samples.get(place - 1).mean();
        return jump * jump;
    }
}
