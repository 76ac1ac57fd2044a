package dev.pgtremor.core.spikes;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Finding;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the intervals of one episode, and puts them into words. */
final class OpenEpisode {
    /** Beyond this many intervals with high latency, no single pause explains the episode. */
    private static final int MOST_INTERVALS_OF_A_PAUSE = 2;
    /** A queue is worked off while more arrive, which makes all waits up to this many times those of the pause alone. */
    private static final double MOST_QUEUE_STRETCH = 4;

    record State(
            long timeMs,
            double fromS,
            double toS,
            double silentS,
            double skippedS,
            double pauseMs,
            int slowIntervals,
            @Nullable Reading worst,
            Sums sums) {}

    /**
     * What its intervals add up to.
     *
     * @param lowestTps null until one has a transaction
     * @param waitedMs the sum of the latencies above the usual mean
     * @param waitedSquares the sum of their squares
     */
    record Sums(double transactions, @Nullable Double lowestTps, double waitedMs, double waitedSquares) {
        Sums plus(Reading reading, Normal normal) {
            double usualMs = normal.latency.median();
            double scatter = reading.mean()
                    ? reading.scatterAbout(usualMs) - normal.scatter().median()
                    : 0;
            return new Sums(
                    transactions + reading.transactions(),
                    reading.silent()
                            ? lowestTps
                            : Double.valueOf(Math.min(reading.tps(), requireNonNullElse(lowestTps, reading.tps()))),
                    waitedMs + reading.transactions() * Math.max(0, reading.latencyMs() - usualMs),
                    waitedSquares + reading.transactions() * Math.max(0, scatter));
        }
    }

    private final long timeMs;
    private final double fromS;
    private double toS;
    private double silentS;
    private double skippedS;
    private double pauseMs;
    private int slowIntervals;
    private @Nullable Reading worst;
    private Sums sums = new Sums(0, null, 0, 0);

    OpenEpisode(long timeMs, double fromS) {
        this.timeMs = timeMs;
        this.fromS = fromS;
    }

    OpenEpisode(State state) {
        this(state.timeMs(), state.fromS());
        toS = state.toS();
        silentS = state.silentS();
        skippedS = state.skippedS();
        pauseMs = state.pauseMs();
        slowIntervals = state.slowIntervals();
        worst = state.worst();
        sums = state.sums();
    }

    void addSilence(double untilS, double lengthS) {
        toS = untilS;
        silentS += lengthS;
    }

    /** Takes the interval in which a pause began, or one that another episode has taken, without judging it. */
    void count(Reading reading, Normal normal) {
        sums = sums.plus(reading, normal);
    }

    void add(Reading reading, Judge judge) {
        count(reading, judge.normal());
        toS = reading.toS();
        slowIntervals++;
        if (judge.skippedTicks(reading)) {
            skippedS += reading.spanS() - judge.normal().periodS();
        }
        Pause pause = Pause.in(reading, judge.normal());
        if (pause.explainsInterval() && judge.paused(reading)) {
            pauseMs = Math.max(pauseMs, pause.lengthMs());
        }
        boolean byLatency = reading.mean() || reading.rateLimited();
        if (worst == null
                || (byLatency ? reading.scatterAbout(0) > worst.scatterAbout(0) : reading.tps() < worst.tps())) {
            worst = reading;
        }
    }

    boolean stall() {
        return silentS + skippedS > 0;
    }

    /** Whether all clients stood still at some point, and for long enough to be told apart from a slow stretch. */
    boolean stoodStill(Thresholds thresholds) {
        return stall() || pauseMs >= thresholds.innerPauseFloorMs();
    }

    Episode describe(Normal normal, boolean open) {
        Long pause = onePauseMs(normal);
        double usualTps = normal.tps.median();
        double lowestTps = silentS > 0 ? 0 : requireNonNullElse(sums.lowestTps(), worst == null ? 0 : worst.tps());
        List<String> parts = new ArrayList<>();
        if (pause != null) {
            parts.add("paused " + pause + " ms");
        }
        if (silentS > 0) {
            parts.add("no transaction completed for " + Figures.rounded(silentS) + " s");
        }
        if (skippedS > 0) {
            parts.add("the tool skipped its reports for " + Figures.rounded(skippedS) + " s");
        }
        if (worst != null && !stall()) {
            boolean scattered = worst.stddevMs() != 0;
            if (pause != null && scattered) {
                parts.add("latency stddev " + change(normal.stddevMs(), worst.stddevMs()) + " ms");
            } else if (worst.latencyMs() > 0) {
                parts.add(latencyName(worst) + change(normal.latency.median(), worst.latencyMs()) + " ms");
            }
            if (pause == null && scattered) {
                parts.add("stddev " + change(normal.stddevMs(), worst.stddevMs()) + " ms");
            }
            parts.add("tps " + change(usualTps, lowestTps));
        }
        if (pause == null && pauseMs > 0 && !stall()) {
            parts.add("the longest pause took " + Math.round(pauseMs) + " ms");
        }
        Finding.Kind kind = stall() ? Finding.Kind.STALL : Finding.Kind.SPIKE;
        Loss loss = new Loss(usualTps, lowestTps, Math.max(0, toS - fromS - sums.transactions() / usualTps));
        return new Episode(
                kind, open, timeMs, fromS, toS, pause, silentS + skippedS, String.join("; ", parts), false, loss);
    }

    /**
     * The length of the pause, if one explains the episode. Under a rate limit, the transactions that queue up behind a pause
     * p wait for anything from p down to nothing, so p is 3/2 of the sum of their squared waits over the sum of their waits.
     */
    private @Nullable Long onePauseMs(Normal normal) {
        if (worst == null || !worst.rateLimited()) {
            return pauseMs > 0 && slowIntervals <= MOST_INTERVALS_OF_A_PAUSE ? Long.valueOf(Math.round(pauseMs)) : null;
        }
        double lengthMs = 1.5 * sums.waitedSquares() / sums.waitedMs();
        double stretch = sums.waitedMs() / (normal.tps.median() / 1000 * lengthMs * lengthMs / 2);
        boolean explained = stretch >= 1 / MOST_QUEUE_STRETCH
                && (stretch <= MOST_QUEUE_STRETCH
                        || (silentS > 0 && lengthMs <= (silentS + 2 * normal.periodS()) * 1000));
        return explained && Double.isFinite(stretch) ? Long.valueOf(Math.round(lengthMs)) : null;
    }

    /** The same episode, now that it turned out to be the new level. */
    Episode asShift(Normal before, List<Reading> after) {
        Normal now = new Normal(after);
        Reading last = after.get(after.size() - 1);
        String message = "a new level: tps " + change(before.tps.median(), now.tps.median());
        if (now.latency.median() > 0) {
            message += "; " + latencyName(last) + change(before.latency.median(), now.latency.median()) + " ms";
        }
        if (last.stddevMs() != 0) {
            message += "; stddev " + change(before.stddevMs(), now.stddevMs()) + " ms";
        }
        boolean better = now.betterThan(before, last.rateLimited());
        double share = last.rateLimited() ? 1 : now.tps.median() / before.tps.median();
        Loss loss = new Loss(
                before.tps.median(), share * before.tps.median(), Math.max(0, (last.toS() - fromS) * (1 - share)));
        return new Episode(Finding.Kind.SHIFT, false, timeMs, fromS, last.toS(), null, 0, message, better, loss);
    }

    private static String latencyName(Reading reading) {
        return reading.mean() ? "latency " : "latency percentile ";
    }

    private static String change(double before, double after) {
        return "from " + Figures.rounded(before) + " to " + Figures.rounded(after);
    }

    State state() {
        return new State(timeMs, fromS, toS, silentS, skippedS, pauseMs, slowIntervals, worst, sums);
    }
}
