package dev.pgtremor.core.spikes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.runs.Numbering;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;

class LockDetectorTest {
    private static final int LOCKED = 20;

    @Test
    void aPauseThatTheRunsJitterHidesIsFoundIfTheSamplesSawItsLock() {
        assertThat(findings(110, second -> false)).isEmpty();
        assertThat(findings(110, second -> second == LOCKED))
                .extracting(Finding::kind, Finding::fromS, Finding::cause)
                .containsExactly(tuple(Finding.Kind.SPIKE, (double) LOCKED, "lock"));
    }

    @Test
    void aLongPauseIsStillOneFinding() {
        assertThat(findings(600, second -> second == LOCKED)).hasSize(1);
    }

    @Test
    void aLockBelowTheFloorOrOneThatTheWorkloadKeepsTakingIsNoFinding() {
        assertThat(findings(50, second -> second == LOCKED)).isEmpty();
        assertThat(findings(110, second -> second % 2 == 0)).isEmpty();
    }

    /** Four clients whose latencies scatter as if they paused for 40 to 100 ms in every second. */
    private static List<Finding> findings(double pauseMs, IntPredicate sawLock) {
        Numbering numbering = new Numbering("run", Labels.NONE);
        List<Event> events = new ArrayList<>();
        Parameters clients = Parameters.of(Map.of("clients", "4"));
        events.add(numbering.next(
                Recordings.START_MS,
                Event.CLIENT,
                new RunStart(null, Labels.NONE, clients, List.of(), 75, 1000L, RunStart.Origin.LIVE)));
        for (int second = 0; second < 30; second++) {
            double jitterMs = second == LOCKED ? Math.hypot(70, pauseMs) : 40 + 30 * (second % 3);
            long endMs = Recordings.START_MS + 1000L * (second + 1);
            Interval interval = Interval.of(second, second + 1, 10_000, 0.4, jitterMs * Math.sqrt(4.0 / 10_000));
            String event = sawLock.test(second) ? "Lock:relation" : WaitSample.RUNNING;
            events.add(numbering.next(endMs, Event.CLIENT, interval));
            events.add(numbering.next(
                    endMs + 20,
                    Event.SERVER,
                    new WaitSample(Map.of(event, 0.4), 10, Map.of(event, 4), Map.of(event, 60))));
        }
        return Recordings.report(events).findings();
    }
}
