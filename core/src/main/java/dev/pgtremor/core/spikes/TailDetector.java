package dev.pgtremor.core.spikes;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.detection.Detector;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.detection.Stateful;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.results.Finding;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows one source's 99th percentile. With many clients, a few of them can be held up for long without doubling the
 * stddev; only a transaction log shows that.
 */
public final class TailDetector implements Detector, Stateful<TailDetector.State> {
    /** With fewer transactions, the 99th percentile rests on a handful of them. */
    private static final long FEWEST_TRANSACTIONS = 500;
    /** The percentile of a healthy run doubles now and then. */
    private static final double LEAST_RISE = StrictMath.log(3);

    private static final double SIGMAS = 4;

    record State(
            List<Reading> normal,
            List<Reading> slow,
            @Nullable Reading held) {}

    private final double pauseFloorMs;
    private Normal normal = new Normal(List.of());
    private final List<Reading> slow = new ArrayList<>();
    /** Judged one interval late, so that the other detectors can report it first. */
    private @Nullable Reading held;

    public TailDetector(double pauseFloorMs) {
        this.pauseFloorMs = pauseFloorMs;
    }

    @Override
    public List<Episode> accept(Event event, RunContext run) {
        return event.data() instanceof Latencies log && !log.wholeRun() ? accept(log, event.timeMs()) : List.of();
    }

    /** Returns the episodes that have changed, now that this interval has ended at the given epoch time. */
    public List<Episode> accept(Latencies latencies, long endMs) {
        Reading reading = held;
        Double p99Ms = latencies.p99Ms();
        long startMs = endMs - Math.round((latencies.toS() - latencies.fromS()) * 1000);
        held = p99Ms == null || latencies.count() < FEWEST_TRANSACTIONS
                ? null
                : new Reading(startMs, latencies.fromS(), latencies.toS(), 0, p99Ms, 0, false, false, 0);
        if (reading != null && odd(reading)) {
            slow.add(reading);
            if (slow.size() < Thresholds.SHIFT_INTERVALS) {
                return List.of(episode(Finding.Kind.SPIKE, true));
            }
            Episode shift = episode(Finding.Kind.SHIFT, false);
            normal = new Normal(slow);
            slow.clear();
            return List.of(shift);
        }
        List<Episode> ended = ending();
        slow.clear();
        if (reading != null) {
            normal.add(reading);
        }
        return ended;
    }

    @Override
    public List<Episode> ending(RunContext run) {
        return ending();
    }

    /** The open episode as it would stand if the run ended here. Changes nothing. */
    public List<Episode> ending() {
        return slow.isEmpty() ? List.of() : List.of(episode(Finding.Kind.SPIKE, false));
    }

    private boolean odd(Reading reading) {
        Level usual = normal.latency;
        return normal.armed()
                && reading.latencyMs() - usual.median() >= pauseFloorMs
                && usual.rise(reading.latencyMs()) > Math.max(LEAST_RISE, SIGMAS * usual.noise());
    }

    private Episode episode(Finding.Kind kind, boolean open) {
        double worstMs = slow.stream().mapToDouble(Reading::latencyMs).max().orElseThrow();
        String message = "latency p99 from " + Figures.rounded(normal.latency.median()) + " to "
                + Figures.rounded(worstMs) + " ms";
        double toS = slow.get(slow.size() - 1).toS();
        return new Episode(kind, open, slow.get(0).timeMs(), slow.get(0).fromS(), toS, null, 0, message);
    }

    @Override
    public State state() {
        return new State(List.copyOf(normal.readings()), List.copyOf(slow), held);
    }

    @Override
    public void restore(State state) {
        normal = new Normal(state.normal());
        slow.addAll(state.slow());
        held = state.held();
    }
}
