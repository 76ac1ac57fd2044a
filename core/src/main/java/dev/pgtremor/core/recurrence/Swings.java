package dev.pgtremor.core.recurrence;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.stats.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds throughput that keeps swinging up and down, so steadily that no single swing stands out as an episode. It follows
 * the means of ten seconds from each peak through the trough after it.
 */
final class Swings {
    /** Single seconds of a healthy run swing too, and nobody's result depends on that. */
    private static final double BIN_S = 10;

    private static final double LEAST_SWING = -StrictMath.log(0.8);
    /** A swing must also be this many standard errors of a bin's mean. */
    private static final double SIGMAS = 8;
    /** A machine's own wander brings two or three swings in a row. */
    private static final int FEWEST = 6;
    /** Swings that are more bins apart than this, on average, do not keep coming. */
    private static final int MOST_BINS_APART = 8;

    private static final int KEPT = 64;

    /** @param steps the sum of the squared differences between the tps of neighbouring intervals */
    record Bin(double fromS, double transactions, int intervals, double lastTps, double steps) {
        Bin plus(Interval next) {
            double step = next.tps() - lastTps;
            return new Bin(fromS, transactions + next.transactions(), intervals + 1, next.tps(), steps + step * step);
        }

        /** Of the mean tps, as a share of it; never less than that of a Poisson count. */
        double standardError(double tps) {
            double scatter = intervals < 2 ? 0 : Math.sqrt(steps / 2 / (intervals - 1) / intervals) / tps;
            return Math.max(scatter, 1 / Math.sqrt(transactions));
        }
    }

    /**
     * @param lostS the time lost since the peak, in seconds of the peak's throughput
     * @param fallen it is deep enough to count, once throughput rises again
     */
    record Swing(double fromS, double toS, double peakTps, double troughTps, double lostS, boolean fallen) {}

    /** The sums of the swings that have been reported. */
    record Total(double fromS, long count, double lostS) {}

    record State(
            @Nullable Bin bin,
            @Nullable Swing current,
            List<Swing> swings,
            double explainedToS,
            @Nullable Total total) {}

    private @Nullable Bin bin;
    private @Nullable Swing current;
    private final List<Swing> swings = new ArrayList<>();
    private double explainedToS;
    private @Nullable Total total;

    Swings() {}

    Swings(State state) {
        bin = state.bin();
        current = state.current();
        swings.addAll(state.swings());
        explainedToS = state.explainedToS();
        total = state.total();
    }

    /** A swing that holds an episode has been told already, so it does not help to make a pattern. */
    void explain(double fromS, double toS) {
        explainedToS = Math.max(explainedToS, toS);
        if (total == null) {
            swings.removeIf(swing -> swing.toS() > fromS && swing.fromS() < toS);
        }
    }

    /** Returns the pattern, if this interval changed it. */
    Optional<Recurrence> accept(Interval interval) {
        if (interval.rateLimited() || interval.spanS() == 0) {
            return Optional.empty();
        }
        Bin filled = (bin == null ? new Bin(interval.fromS(), 0, 0, interval.tps(), 0) : bin).plus(interval);
        double nowS = interval.toS();
        bin = nowS - filled.fromS() < 0.95 * BIN_S ? filled : null;
        if (bin != null || filled.transactions() == 0) {
            return Optional.empty();
        }
        Swing ended = follow(filled, nowS);
        if (ended != null && (total != null || explainedToS <= ended.fromS())) {
            add(ended, nowS - filled.fromS());
            return describe(true, nowS);
        }
        if (total == null
                || !Recurrence.over(nowS - swings.get(swings.size() - 1).toS(), periodS())) {
            return Optional.empty();
        }
        Optional<Recurrence> last = describe(false, nowS);
        total = null;
        swings.clear();
        return last;
    }

    Optional<Recurrence> ending(double elapsedS) {
        return describe(false, elapsedS);
    }

    /** Returns the swing that this bin ends, if any. */
    private @Nullable Swing follow(Bin filled, double nowS) {
        double spanS = nowS - filled.fromS();
        double tps = filled.transactions() / spanS;
        Swing swing = current;
        boolean risen = swing != null && swing.fallen() && StrictMath.log(tps / swing.troughTps()) >= LEAST_SWING;
        if (swing == null || risen || (!swing.fallen() && tps >= swing.peakTps())) {
            current = new Swing(nowS, nowS, tps, tps, 0, false);
            return risen ? swing : null;
        }
        double least = Math.max(LEAST_SWING, SIGMAS * filled.standardError(tps));
        current = new Swing(
                swing.fromS(),
                nowS,
                swing.peakTps(),
                Math.min(swing.troughTps(), tps),
                swing.lostS() + spanS * (1 - tps / swing.peakTps()),
                swing.fallen() || StrictMath.log(swing.peakTps() / tps) >= least);
        return null;
    }

    private void add(Swing swing, double binS) {
        swings.add(swing);
        swings.subList(0, Math.max(0, swings.size() - (total == null ? FEWEST : KEPT)))
                .clear();
        double fromS = swings.get(0).fromS();
        if (total != null) {
            total = new Total(total.fromS(), total.count() + 1, total.lostS() + swing.lostS());
        } else if (swings.size() == FEWEST && swing.toS() - fromS <= FEWEST * MOST_BINS_APART * binS) {
            total = new Total(
                    fromS, FEWEST, swings.stream().mapToDouble(Swing::lostS).sum());
        }
    }

    private Optional<Recurrence> describe(boolean open, double elapsedS) {
        if (total == null) {
            return Optional.empty();
        }
        double depth = Sample.median(swings.stream().mapToDouble(swing -> 1 - swing.troughTps() / swing.peakTps()));
        return Optional.of(new Recurrence(
                "recurring.swings." + Math.round(total.fromS() * 1000),
                open,
                total.fromS(),
                swings.get(swings.size() - 1).toS(),
                "swings of about " + Figures.fixed(100 * depth, 0) + "%",
                total.count(),
                periodS(),
                Recurrence.lostPct(total.lostS(), elapsedS),
                null,
                List.of()));
    }

    private double periodS() {
        return Recurrence.periodOf(swings.stream().mapToDouble(Swing::fromS).toArray());
    }

    State state() {
        return new State(bin, current, List.copyOf(swings), explainedToS, total);
    }
}
