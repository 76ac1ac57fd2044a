package dev.pgtremor.core.runs;

import dev.pgtremor.core.SampledRun;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Joined;
import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.ToolLine;
import java.util.List;
import java.util.Map;

/**
 * A run that keeps every detector busy: a warm-up, a joined process, a log's percentiles, a lost client, and checkpoints
 * that slow it down. Stored states of it are pinned, so its events must never change.
 */
final class EventfulRun {
    private EventfulRun() {}

    static List<Event> events() {
        SampledRun run = new SampledRun().add("client-2", new Joined(Parameters.of(Map.of("clients", "2")), List.of()));
        for (int second = 0; second < 190; second++) {
            int phase = second % 60;
            boolean slow = phase >= 40;
            run.seeing(
                            slow
                                    ? "checkpoint_running=1 wal_fpi_per_s=9000 buffers_checkpoint_per_s=5000 checkpoints_timed="
                                            + (phase == 40 ? 1 : 0)
                                    : "")
                    .at(1, slow ? 4000 : Math.min(10_000, 3000 + 1000 * second))
                    .add("client-2", Interval.of(second, second + 1, 100, 20.0, 5.0));
            double p99Ms = phase == 25 ? 400 : 3;
            run.add(Event.CLIENT, new Latencies(second, second + 1, false, 1000, 1.0, 2.0, p99Ms, 500.0, 600, null));
            if (second == 70) {
                run.add(Event.CLIENT, new ToolLine(ToolLine.Kind.ERROR, "client 3 aborted in command 1"));
            }
        }
        return run.ended();
    }
}
