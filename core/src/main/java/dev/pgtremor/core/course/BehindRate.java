package dev.pgtremor.core.course;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.detection.Detector;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.detection.Stateful;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.results.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds that a run with a rate limit cannot keep it: its lag keeps growing, or it keeps skipping transactions. */
public final class BehindRate implements Detector, Stateful<BehindRate.State> {
    /** A passing disturbance builds up a queue for a few seconds, and a run that is overloaded for good. */
    private static final double LEAST_S = 10;

    private static final int FEWEST_INTERVALS = 5;
    /** Lag that grows by this share of the time means that this share of the scheduled transactions is not done. */
    private static final double LEAST_SHORTFALL = 0.01;
    /** Lag is a mean, so it wavers as it grows. It has stopped growing once it is this far below its highest. */
    private static final double RECEDED = 0.8;
    /** A smaller lag may be no more than a slow stretch. */
    private static final double LEAST_LAG_MS = 500;

    /** A stretch in which the lag has not receded, and the number of its intervals in which it reached a new height. */
    record Climb(double fromS, double fromMs, double toS, double highestMs, int rises) {}

    /** The transactions that were skipped, of those that were scheduled, and in how many intervals. */
    record Skips(double skipped, double scheduled, int intervals, double fromS, double toS) {}

    record State(
            @Nullable Climb climb, Skips skips, @Nullable Remark reported) {}

    private @Nullable Climb climb;
    private Skips skips = new Skips(0, 0, 0, 0, 0);
    private @Nullable Remark reported;

    @Override
    public List<Remark> accept(Event event, RunContext run) {
        if (!(event.data() instanceof Interval interval)
                || !interval.rateLimited()
                || !event.source().equals(Event.CLIENT)) {
            return List.of();
        }
        long skipped = requireNonNullElse(interval.skipped(), 0L);
        skips = new Skips(
                skips.skipped() + skipped,
                skips.scheduled() + skipped + interval.transactions(),
                skips.intervals() + (skipped > 0 ? 1 : 0),
                skips.intervals() == 0 ? interval.fromS() : skips.fromS(),
                skipped > 0 ? interval.toS() : skips.toS());
        // sysbench prints no lag, but its latency includes the time in the queue.
        Double lagMs = interval.lagMs() != null ? interval.lagMs() : interval.percentileMs();
        if (lagMs != null && interval.tps() > 0) {
            climb = next(climb, interval, lagMs);
        }
        Remark remark = remark(interval);
        if (remark == null || remark.equals(reported)) {
            return List.of();
        }
        reported = remark;
        return List.of(remark);
    }

    /** While the queue grows, latency reaches one new level after another. */
    @Override
    public boolean absorbs(Finding episode, boolean better) {
        return reported != null
                && climb != null
                && overloaded(climb)
                && episode.kind() != Finding.Kind.STALL
                && requireNonNullElse(episode.fromS(), 0.0) > climb.fromS() + LEAST_S;
    }

    private static Climb next(@Nullable Climb climb, Interval interval, double lagMs) {
        if (climb == null
                || lagMs < RECEDED * climb.highestMs()
                || (lagMs < LEAST_LAG_MS / 10 && climb.highestMs() < LEAST_LAG_MS)) {
            return new Climb(interval.fromS(), lagMs, interval.toS(), lagMs, 0);
        }
        return lagMs > climb.highestMs()
                ? new Climb(climb.fromS(), climb.fromMs(), interval.toS(), lagMs, climb.rises() + 1)
                : climb;
    }

    private static boolean overloaded(Climb climb) {
        double seconds = climb.toS() - climb.fromS();
        return seconds >= LEAST_S
                && climb.rises() >= FEWEST_INTERVALS
                && climb.highestMs() >= Math.max(LEAST_LAG_MS, 2 * climb.fromMs())
                && climb.highestMs() - climb.fromMs() >= LEAST_SHORTFALL * seconds * 1000;
    }

    private @Nullable Remark remark(Interval interval) {
        if (climb != null && overloaded(climb)) {
            return remark(
                    climb.fromS(),
                    climb.toS(),
                    "the lag behind the schedule grew to " + Figures.rounded(climb.highestMs() / 1000)
                            + " s, so latency measures the queue and not the server; lower the rate");
        }
        double share = skips.skipped() / Math.max(1, skips.scheduled());
        boolean skipping = skips.intervals() >= FEWEST_INTERVALS && skips.toS() - skips.fromS() >= LEAST_S;
        if (skipping && share >= LEAST_SHORTFALL && skips.toS() == interval.toS()) {
            return remark(
                    skips.fromS(),
                    skips.toS(),
                    Figures.rounded(100 * share) + "% of the scheduled transactions were skipped as too late,"
                            + " and latency leaves them out; lower the rate, or raise the latency limit");
        }
        return null;
    }

    /** A run has one such finding, which keeps its first start. */
    private Remark remark(double fromS, double toS, String message) {
        return new Remark(Finding.Kind.BEHIND_RATE, true, reported == null ? fromS : reported.fromS(), toS, message);
    }

    @Override
    public State state() {
        return new State(climb, skips, reported);
    }

    @Override
    public void restore(State state) {
        climb = state.climb();
        skips = state.skips();
        reported = state.reported();
    }
}
