package dev.pgtremor.core.output;

import dev.pgtremor.core.events.Interval;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives one run's progress lines their start and end: a line tells only when it was printed. */
final class ProgressClock {
    /** A first line later than this is taken for the start of an excerpt, unless the second shows so long a period. */
    private static final double PLAIN_FIRST_STAMP_S = 1.05;

    /** No tool is silent for a day, and goes on. */
    private static final double LONGEST_LEAP_S = 86_400;

    /** The year 2100. */
    private static final double LATEST_STAMP_S = 4.1e9;

    private double periodS;
    private double zeroS;
    private double lastToS;

    private boolean linesLost;
    private @Nullable ProgressLine last;

    /** A first line whose span only the second can tell. */
    private @Nullable ProgressLine held;

    /** Says how often the tool reports, where the command or the header shows that. */
    void period(double seconds) {
        periodS = seconds;
    }

    /** Lines are missing here, so the next one does not reach back to the one before. */
    void markGap() {
        linesLost = true;
    }

    boolean empty() {
        return last == null;
    }

    /** Whether this line can come next in the same run. The wall clock may step back, but a run's own clock does not. */
    boolean continuedBy(ProgressLine line) {
        if (last == null) {
            return true;
        }
        if (line.epoch() || last.epoch()) {
            return line.epoch() == last.epoch();
        }
        // 9.4 catches up after a stall with a burst of lines that bear the same time.
        return line.stampS() > last.stampS()
                || (line.stampS() == last.stampS() && line.stampS() > periodS + 0.5 && held == null);
    }

    /** Whether this is the very next line, within a run that was to last so long. */
    boolean endsWith(ProgressLine line, double durationS) {
        return last != null
                && continuedBy(line)
                && line.stampS() - last.stampS() <= 1.5 * knownPeriodS()
                && line.stampS() - zeroS <= durationS + 0.5;
    }

    /** Whether a line's time is garbled: impossible, or out of step between two lines that agree with each other. */
    boolean isStray(ProgressLine line, Supplier<@Nullable ProgressLine> following) {
        double stampS = line.stampS();
        if (stampS > LATEST_STAMP_S) {
            return true;
        }
        if (last == null) {
            ProgressLine next = stampS > LONGEST_LEAP_S ? following.get() : null;
            return next != null && stampS - next.stampS() > LONGEST_LEAP_S;
        }
        double stepS = stampS - last.stampS();
        double usualS = knownPeriodS();
        if (stepS >= 0 && stepS <= 1.5 * usualS) {
            return false;
        }
        ProgressLine next = following.get();
        if (next == null) {
            return stepS > LONGEST_LEAP_S && !linesLost && !line.epoch();
        }
        double acrossS = next.stampS() - last.stampS();
        return acrossS > 0 && acrossS <= 2.5 * usualS && (stepS > acrossS || (stepS < 0 && acrossS > 1.5 * usualS));
    }

    private double knownPeriodS() {
        return periodS > 0 || held == null || held.epoch() ? Math.max(1, periodS) : held.stampS();
    }

    /** The epoch time at which the run's clock started, where the lines carry epoch times. */
    @Nullable
    Long zeroMs() {
        return zeroS == 0 ? null : Math.round(zeroS * 1000);
    }

    List<Interval> add(ProgressLine line) {
        boolean first = last == null;
        last = line;
        if (first && periodS == 0 && line.stampS() > PLAIN_FIRST_STAMP_S) {
            held = line;
            return List.of();
        }
        if (first) {
            return List.of(placeFirst(line));
        }
        if (held == null) {
            return List.of(place(line));
        }
        periodS = Math.max(1, Math.rint(line.stampS() - held.stampS()));
        if (!held.epoch()) {
            periodS = Math.min(periodS, held.stampS());
        }
        return List.of(flush().get(0), place(line));
    }

    List<Interval> flush() {
        ProgressLine first = held;
        held = null;
        return first == null ? List.of() : List.of(placeFirst(first));
    }

    private Interval placeFirst(ProgressLine line) {
        if (periodS == 0) {
            periodS = line.epoch() ? 1 : Math.max(1, Math.rint(line.stampS()));
        }
        if (line.epoch()) {
            zeroS = line.stampS() - periodS;
        }
        // On the grid and beyond the first period, earlier lines were cut. Off it, the tool was busy connecting.
        linesLost = line.figures().tps() > 0 && Math.abs(Math.IEEEremainder(line.stampS() - zeroS, periodS)) < 0.05;
        return place(line);
    }

    private Interval place(ProgressLine line) {
        double toS = Math.rint((line.stampS() - zeroS) * 1000) / 1000;
        if (toS < lastToS) {
            zeroS -= lastToS + periodS - toS;
            toS = lastToS + periodS;
        }
        double fromS = linesLost ? Math.max(lastToS, toS - periodS) : lastToS;
        linesLost = false;
        lastToS = toS;
        return line.figures().over(fromS, toS);
    }
}
