package dev.pgtremor.core.causes;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An episode, as far as its cause depends on it. Times are epoch times.
 *
 * @param pauseMs the length of the pause that explains it, or else the shortest that counts; null for a lasting change
 * @param better the run got faster
 * @param clients 0 where unknown
 * @param stoodStill it was a pause or a stall, and no general slowdown
 * @param lostShare the share of its time that was lost, as its detector saw it; 0 where unknown
 * @param usualUntilMs the samples before this show what is usual
 * @param disturbed other episodes, whose samples are not usual either
 * @param speed how many of the run's seconds pass in one of epoch time
 */
public record Suspicion(
        long fromMs,
        long toMs,
        @Nullable Double pauseMs,
        boolean better,
        int clients,
        boolean stoodStill,
        double lostShare,
        long usualUntilMs,
        List<Span> disturbed,
        double speed) {
    public record Span(long fromMs, long toMs) {}

    public Suspicion(long fromMs, long toMs, @Nullable Double pauseMs, boolean better, int clients) {
        this(fromMs, toMs, pauseMs, better, clients, false, 0, fromMs, List.of(), 1);
    }

    /** The same, begun so many of the run's seconds earlier. */
    Suspicion earlier(double seconds) {
        long from = fromMs - Math.round(1000 * seconds / speed);
        return new Suspicion(
                from,
                toMs,
                pauseMs,
                better,
                clients,
                stoodStill,
                lostShare,
                Math.min(from, usualUntilMs),
                disturbed,
                speed);
    }

    double lengthS() {
        return seconds(toMs - fromMs);
    }

    double pauseS() {
        return pauseMs == null ? 0 : pauseMs / 1000;
    }

    /** A length of epoch time in the run's seconds. */
    double seconds(long ms) {
        return ms * speed / 1000;
    }
}
