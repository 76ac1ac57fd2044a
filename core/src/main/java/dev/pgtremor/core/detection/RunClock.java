package dev.pgtremor.core.detection;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.RunStart;
import org.jspecify.annotations.Nullable;

/** Where a run's seconds lie in epoch time, and how long its intervals are. */
public final class RunClock {
    public record State(@Nullable Long zeroMs, double speed, double periodS, double elapsedS, boolean periodKnown) {}

    private @Nullable Long zeroMs;
    private double speed = 1;
    private double periodS = 1;
    private double elapsedS;
    private boolean periodKnown;

    /** Only the run's analysis calls this, once for each interval. */
    public void add(Interval interval, long endMs, RunStart.Origin origin) {
        speed = requireNonNullElse(origin.speed(), 1.0);
        if (zeroMs == null) {
            zeroMs = endMs - Math.round(interval.toS() * 1000 / speed);
        }
        // The first span may hold the time to connect, and any may hold skipped ticks.
        if (elapsedS > 0 && interval.spanS() > 0) {
            double spanS = Math.max(1, Math.rint(interval.spanS()));
            periodS = periodKnown ? Math.min(periodS, spanS) : spanS;
            periodKnown = true;
        }
        elapsedS = Math.max(elapsedS, interval.toS());
    }

    public boolean started() {
        return zeroMs != null;
    }

    public double periodS() {
        return periodS;
    }

    public double elapsedS() {
        return elapsedS;
    }

    public long epochMs(double seconds) {
        return requireNonNullElse(zeroMs, 0L) + Math.round(seconds * 1000 / speed);
    }

    public double seconds(long epochMs) {
        return (epochMs - requireNonNullElse(zeroMs, epochMs)) * speed / 1000;
    }

    public State state() {
        return new State(zeroMs, speed, periodS, elapsedS, periodKnown);
    }

    public void restore(State state) {
        zeroMs = state.zeroMs();
        speed = state.speed();
        periodS = state.periodS();
        elapsedS = state.elapsedS();
        periodKnown = state.periodKnown();
    }
}
