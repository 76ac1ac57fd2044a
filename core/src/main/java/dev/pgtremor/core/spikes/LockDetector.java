package dev.pgtremor.core.spikes;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.detection.Detector;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.detection.Stateful;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.results.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Finds a short pause that a jittery run's own scatter would hide, where the samples saw the clients queue for a lock.
 *
 * <p>The pause must still be longer than the floor, but need not be odd for the run: the lock is. An interval is judged
 * late, so that its samples have come and the spike detector has had the first word.
 */
public final class LockDetector implements Detector, Stateful<LockDetector.State> {
    private static final int LATE_INTERVALS = 2;
    private static final int KEPT_INTERVALS = 15;
    /** A lock that is seen in more of the kept intervals than this is part of the workload. */
    private static final double MOST_USUAL_SHARE = 1.0 / 3;
    /** Clients queue for these in any write run, and also behind one that waits for something else. */
    private static final Set<String> USUAL_LOCKS = Set.of("Lock:tuple", "Lock:transactionid", "Lock:extend");

    /** A sample that saw a queue, with the epoch times of its span. */
    record Queue(long fromMs, long toMs) {}

    record State(List<Reading> readings, List<Queue> queues, long sampledMs) {}

    private final double pauseFloorMs;
    private final List<Reading> readings = new ArrayList<>();
    private final List<Queue> queues = new ArrayList<>();
    private long sampledMs;

    public LockDetector(double pauseFloorMs) {
        this.pauseFloorMs = pauseFloorMs;
    }

    @Override
    public List<Episode> accept(Event event, RunContext run) {
        if (event.data() instanceof WaitSample sample && !readings.isEmpty()) {
            if (sampledMs > 0 && mostClientsQueued(sample, run) && queues.size() < 10 * KEPT_INTERVALS) {
                queues.add(new Queue(sampledMs, event.timeMs()));
            }
            sampledMs = event.timeMs();
        } else if (event.data() instanceof Interval interval && event.source().equals(Event.CLIENT)) {
            readings.add(Reading.of(interval, event.timeMs()));
            readings.subList(0, Math.max(0, readings.size() - KEPT_INTERVALS)).clear();
            queues.removeIf(queue -> queue.toMs() < readings.get(0).timeMs());
            return queues.isEmpty() ? List.of() : judge(readings.size() - 1 - LATE_INTERVALS);
        }
        return List.of();
    }

    private static boolean mostClientsQueued(WaitSample sample, RunContext run) {
        double queued = 0;
        for (String event : sample.backends().keySet()) {
            if (event.startsWith("Lock:") && !USUAL_LOCKS.contains(event)) {
                queued = Math.max(queued, sample.peakOf(event));
            }
        }
        if (queued == 0) {
            return false;
        }
        // Those that hold a row while they wait make others wait for the row.
        double behind = USUAL_LOCKS.stream().mapToDouble(sample::peakOf).sum();
        Double clients = run.workload().get().number("clients");
        return clients == null || 2 * (queued + behind) >= clients;
    }

    private List<Episode> judge(int index) {
        if (index < 1 || !sawQueue(readings.get(index))) {
            return List.of();
        }
        Normal normal = new Normal(readings.stream()
                .filter(reading -> !sawQueue(reading) && !reading.silent())
                .toList());
        if (!normal.armed() || queues.size() > MOST_USUAL_SHARE * readings.size()) {
            return List.of();
        }
        // A sample's span straddles two intervals, and the pause is in the one with the longer.
        Reading reading = readings.get(index);
        double lengthMs = Pause.in(reading, normal).lengthMs();
        Reading next = readings.get(index + 1);
        if (lengthMs < pauseFloorMs || (sawQueue(next) && Pause.in(next, normal).lengthMs() > lengthMs)) {
            return List.of();
        }
        long pauseMs = Math.round(lengthMs);
        String message = "paused " + pauseMs + " ms; latency stddev from " + Figures.rounded(normal.stddevMs()) + " to "
                + Figures.rounded(reading.stddevMs()) + " ms";
        Loss loss = new Loss(normal.tps.median(), reading.tps(), reading.rateLimited() ? 0 : lengthMs / 1000);
        return List.of(new Episode(
                Finding.Kind.SPIKE,
                false,
                reading.timeMs(),
                reading.fromS(),
                reading.toS(),
                pauseMs,
                0,
                message,
                false,
                loss));
    }

    private boolean sawQueue(Reading reading) {
        long endMs = reading.timeMs() + Math.round(reading.spanS() * 1000);
        return queues.stream().anyMatch(queue -> queue.fromMs() < endMs && queue.toMs() > reading.timeMs());
    }

    @Override
    public State state() {
        return new State(List.copyOf(readings), List.copyOf(queues), sampledMs);
    }

    @Override
    public void restore(State state) {
        readings.addAll(state.readings());
        queues.addAll(state.queues());
        sampledMs = state.sampledMs();
    }
}
