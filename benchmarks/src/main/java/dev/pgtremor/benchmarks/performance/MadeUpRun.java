package dev.pgtremor.benchmarks.performance;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.runs.Numbering;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The events of one made-up run, second by second. */
final class MadeUpRun {
    private final Numbering numbering;
    private final Labels labels;
    private final MadeUp madeUp;
    private final long startMs;
    private int second;

    MadeUpRun(String id, String experiment, long startMs, MadeUp madeUp) {
        this(
                id,
                new Labels(experiment, id.hashCode() % 2 == 0 ? "a" : "b", null, false, Parameters.NONE),
                startMs,
                madeUp);
    }

    MadeUpRun(String id, Labels labels, long startMs, MadeUp madeUp) {
        this.labels = labels;
        numbering = new Numbering(id, labels).startingAt(startMs);
        this.startMs = startMs;
        this.madeUp = madeUp;
    }

    /** A whole run that has no progress lines. */
    static List<Event> summaryOnly(String id, Labels labels, long startMs, double tps) {
        Numbering numbering = new Numbering(id, labels).startingAt(startMs);
        Parameters clients = Parameters.of(Map.of("clients", "4"));
        return Stream.<Payload>of(
                        new RunStart(
                                "pgbench",
                                labels,
                                clients,
                                List.of(),
                                RunStart.DEFAULT_PAUSE_FLOOR_MS,
                                null,
                                RunStart.Origin.LIVE),
                        new Summary(
                                "pgbench", "18", clients, 60.0, null, null, tps, null, null, null, null, null, null),
                        new RunEnd(0, false))
                .map(data -> numbering.next(startMs, Event.CLIENT, data))
                .toList();
    }

    int second() {
        return second;
    }

    List<Event> start() {
        return List.of(
                next(
                        Event.CLIENT,
                        new RunStart(
                                "pgbench",
                                labels,
                                Parameters.of(Map.of("clients", "4")),
                                List.of(),
                                RunStart.DEFAULT_PAUSE_FLOOR_MS,
                                1000L,
                                RunStart.Origin.LIVE)),
                next(Event.SERVER, new ServerInfo("18.0", 180_000, 0, "socket", true, Map.of())));
    }

    Event progress(boolean paused) {
        return next(Event.CLIENT, madeUp.interval(++second, paused));
    }

    List<Event> samples() {
        return madeUp.samples().stream()
                .map(sample -> next(sample instanceof HostSample ? Event.HOST : Event.SERVER, sample))
                .toList();
    }

    /** What a real run records once: the server's settings, the machine, and what its transactions used. */
    List<Event> circumstances() {
        return madeUp.circumstances().stream()
                .map(data -> next(data instanceof HostInfo ? Event.HOST : Event.SERVER, data))
                .toList();
    }

    List<Event> end() {
        double tps = madeUp.interval(1, false).tps();
        return List.of(
                next(
                        Event.CLIENT,
                        new Summary(
                                "pgbench",
                                "18",
                                Parameters.NONE,
                                (double) second,
                                Math.round(tps * second),
                                null,
                                tps,
                                null,
                                null,
                                0.4,
                                0.2,
                                null,
                                null)),
                next(Event.CLIENT, new RunEnd(0, false)));
    }

    private Event next(String source, Payload data) {
        return numbering.next(startMs + 1000L * second, source, data);
    }
}
