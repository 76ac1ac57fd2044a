package dev.pgtremor.core.spikes;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Finding;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the intervals of one episode, and puts them into words. */
final class OpenEpisode {
    /** Beyond this many intervals with high latency, no single pause explains the episode. */
    private static final int MOST_INTERVALS_OF_A_PAUSE = 2;

    record State(
            long timeMs,
            double fromS,
            double toS,
            double silentS,
            double skippedS,
            double pauseMs,
            int slowIntervals,
            @Nullable Reading worst) {}

    private final long timeMs;
    private final double fromS;
    private double toS;
    private double silentS;
    private double skippedS;
    private double pauseMs;
    private int slowIntervals;
    private @Nullable Reading worst;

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
    }

    void addSilence(double untilS, double lengthS) {
        toS = untilS;
        silentS += lengthS;
    }

    void add(Reading reading, Judge judge) {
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

    Episode describe(Normal normal, boolean open) {
        Long pause =
                pauseMs > 0 && slowIntervals <= MOST_INTERVALS_OF_A_PAUSE ? Long.valueOf(Math.round(pauseMs)) : null;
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
            if (pause != null) {
                parts.add("latency stddev " + change(normal.stddevMs(), worst.stddevMs()) + " ms");
            } else if (worst.latencyMs() > 0) {
                parts.add(latencyName(worst) + change(normal.latency.median(), worst.latencyMs()) + " ms");
            }
            if (pause == null && worst.mean()) {
                parts.add("stddev " + change(normal.stddevMs(), worst.stddevMs()) + " ms");
            }
            parts.add("tps " + change(normal.tps.median(), worst.tps()));
        }
        Finding.Kind kind = stall() ? Finding.Kind.STALL : Finding.Kind.SPIKE;
        return new Episode(kind, open, timeMs, fromS, toS, pause, silentS + skippedS, String.join("; ", parts));
    }

    /** The same episode, now that it turned out to be the new level. */
    Episode asShift(Normal before, List<Reading> after) {
        Normal now = new Normal(after);
        Reading last = after.get(after.size() - 1);
        String message = "a new level: tps " + change(before.tps.median(), now.tps.median());
        if (now.latency.median() > 0) {
            message += "; " + latencyName(last) + change(before.latency.median(), now.latency.median()) + " ms";
        }
        if (last.mean()) {
            message += "; stddev " + change(before.stddevMs(), now.stddevMs()) + " ms";
        }
        boolean better = now.betterThan(before, last.rateLimited());
        return new Episode(Finding.Kind.SHIFT, false, timeMs, fromS, last.toS(), null, 0, message, better);
    }

    private static String latencyName(Reading reading) {
        return reading.mean() ? "latency " : "latency percentile ";
    }

    private static String change(double before, double after) {
        return "from " + Figures.rounded(before) + " to " + Figures.rounded(after);
    }

    State state() {
        return new State(timeMs, fromS, toS, silentS, skippedS, pauseMs, slowIntervals, worst);
    }
}
