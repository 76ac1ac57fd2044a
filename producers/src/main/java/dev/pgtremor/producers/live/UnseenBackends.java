package dev.pgtremor.producers.live;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.ServerSample;
import java.util.ArrayList;
import java.util.List;

/** Notices that transactions complete while the sampler sees none of their backends, as when it watches another server. */
final class UnseenBackends {
    /** One sample may have been taken just before the clients came, or after they went. */
    private static final int SAMPLES_TO_BE_SURE = 2;
    /** Clients that connect for each transaction may all be away at every look for a while. */
    private static final int SAMPLES_IF_RECONNECTING = 10;
    /** A progress line can reach us this late on a busy machine. */
    private static final int LATE_LINE_MS = 2000;

    private final boolean reconnect;
    /** The times of the samples without a backend that no interval has covered yet. */
    private final List<Long> pendingMs = new ArrayList<>();

    /** When the latest interval began, if transactions completed in it. */
    private double flowingSinceMs = Double.NEGATIVE_INFINITY;

    private int blindSamples;
    private boolean everSeen;

    UnseenBackends(boolean reconnect) {
        this.reconnect = reconnect;
    }

    /** Takes the run's next event, and returns whether it is certain by now. */
    boolean accept(Event event) {
        if (event.data() instanceof ServerSample sample && sample.values().containsKey("benchmark_backends")) {
            if (sample.values().get("benchmark_backends") > 0 && !bystanders(sample, event.timeMs())) {
                everSeen = true;
                blindSamples = 0;
                pendingMs.clear();
            } else {
                pendingMs.add(event.timeMs());
            }
        } else if (event.data() instanceof Interval interval && event.source().equals(Event.CLIENT)) {
            double fromMs = event.timeMs() - (interval.toS() - interval.fromS()) * 1000;
            flowingSinceMs = interval.tps() > 0 ? fromMs : Double.NEGATIVE_INFINITY;
            if (interval.tps() > 0) {
                blindSamples += (int) pendingMs.stream()
                        .filter(ms -> ms > fromMs && ms <= event.timeMs())
                        .count();
            }
            pendingMs.removeIf(ms -> ms <= event.timeMs());
        } else if (event.data() instanceof RunEnd && !everSeen && !reconnect) {
            return blindSamples > 0;
        }
        return blindSamples >= (reconnect ? SAMPLES_IF_RECONNECTING : SAMPLES_TO_BE_SURE);
    }

    /** Whether the sessions that were taken for the benchmark's began and ended no statement while its transactions completed. */
    private boolean bystanders(ServerSample sample, long timeMs) {
        return timeMs - sample.values().getOrDefault("benchmark_silent_ms", 0.0) < flowingSinceMs - LATE_LINE_MS;
    }
}
