package dev.pgtremor.producers.publishing;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Heartbeat;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.ArchiveWriter;
import java.util.List;

/** Small archives. */
final class TestRuns {
    private TestRuns() {}

    static Event start(String run) {
        return event(
                run, 0, new RunStart(null, Labels.NONE, Parameters.NONE, List.of(), 75, null, RunStart.Origin.LIVE));
    }

    static Event event(String run, long seq, Payload data) {
        return new Event(run, seq, seq, Event.CLIENT, "e", "v", data);
    }

    /** Begins an archive with two events. */
    static ArchiveWriter begin(ArchiveStore store, String run) {
        ArchiveWriter archive = store.create(run, warning -> {});
        archive.append(start(run));
        archive.append(event(run, 1, new Heartbeat()));
        return archive;
    }

    /** Adds the third and last event. */
    static void end(ArchiveWriter archive, String run) {
        archive.append(event(run, 2, new RunEnd(0, false)));
        archive.finish();
    }

    static void record(ArchiveStore store, String run) {
        try (ArchiveWriter archive = begin(store, run)) {
            end(archive, run);
        }
    }
}
