package dev.pgtremor.core.history;

import dev.pgtremor.core.stats.Estimate;
import java.util.List;

/** Checks a split by the medians of its runs. One wild run moves a mean, but is no change of level. */
final class Medians {
    /** The evidence that must remain when the medians stand in for the means. */
    private static final double LEAST_EVIDENCE = 100;

    private Medians() {}

    static boolean agree(List<RevisionSample> earlier, List<RevisionSample> later, Estimate split) {
        double sign = Math.signum(split.value());
        double[] before = signedLogs(earlier, sign);
        double[] after = signedLogs(later, sign);
        // Where a side has two middle runs, its median is the one that is nearer to the other side.
        double change = after[(after.length - 1) / 2] - before[before.length / 2];
        return before.length > 1
                && after.length > 1
                && change > 0
                && new Estimate(change, split.error(), split.degreesOfFreedom(), split.weight()).evidence()
                        >= LEAST_EVIDENCE;
    }

    private static double[] signedLogs(List<RevisionSample> samples, double sign) {
        return samples.stream()
                .flatMapToDouble(RevisionSample::logs)
                .map(log -> sign * log)
                .sorted()
                .toArray();
    }
}
