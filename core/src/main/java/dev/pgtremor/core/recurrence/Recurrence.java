package dev.pgtremor.core.recurrence;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.detection.Detection;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.stats.Sample;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A {@code recurring} finding, before it gets its run's labels.
 *
 * @param name tells it from the run's other findings
 * @param what such as "stalls of about 1.2 s"
 * @param partKinds of its episodes; empty for swings, which have none
 */
public record Recurrence(
        String name,
        boolean open,
        double fromS,
        double toS,
        String what,
        long count,
        double periodS,
        double lostPct,
        @Nullable String cause,
        List<Finding.Kind> partKinds)
        implements Detection {
    /** A pattern is over when this many of its periods have passed without an episode, and some minutes. */
    private static final double QUIET_PERIODS = 10;

    private static final double LEAST_QUIET_S = 600;

    /**
     * The typical distance between these starts: the median gap. A gap under half the mean is left out, since it lies
     * between two steps of one fall, or two pauses of one burst.
     */
    static double periodOf(double[] startsS) {
        int gaps = startsS.length - 1;
        if (gaps < 1) {
            return 0;
        }
        double meanS = (startsS[gaps] - startsS[0]) / gaps;
        DoubleStream gapsS = IntStream.range(0, gaps).mapToDouble(i -> startsS[i + 1] - startsS[i]);
        return Figures.thousandths(Sample.median(gapsS.filter(gapS -> gapS >= meanS / 2)));
    }

    static boolean over(double quietS, double periodS) {
        return quietS > Math.max(LEAST_QUIET_S, QUIET_PERIODS * periodS);
    }

    static double lostPct(double lostS, double elapsedS) {
        return Math.rint(1000 * Math.max(0, Math.min(1, lostS / Math.max(1, elapsedS)))) / 10;
    }

    @Override
    public Finding.Kind kind() {
        return Finding.Kind.RECURRING;
    }

    @Override
    public String message() {
        String lost = lostPct >= 10 ? Figures.fixed(lostPct, 0) : Figures.rounded(lostPct);
        return what + ", every " + Figures.rounded(periodS) + " s, " + Figures.count(count, "time")
                + (lostPct > 0 ? "; " + lost + "% of the transactions lost" : "");
    }
}
