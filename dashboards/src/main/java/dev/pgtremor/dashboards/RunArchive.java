package dev.pgtremor.dashboards;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.runs.RunReport;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** The finished runs that are stored on this machine. The topics keep a week of runs, and the page reads the others here. */
public interface RunArchive {
    /** For a page that has only the topics. */
    RunArchive NONE = new RunArchive() {
        @Override
        public void poll(Listener listener) {}

        @Override
        public Optional<Flux<Event>> eventsOf(String run) {
            return Optional.empty();
        }
    };

    /** Receives the changes of an archive. */
    interface Listener {
        /** Takes a run that is new or has changed, and the name of the file that it was imported from. */
        void stored(RunReport report, @Nullable String file);

        void removed(String run);

        /** Takes a note or an exclusion. */
        void accept(Snapshot snapshot);
    }

    /** Reports what has changed since the last call; the first call reports everything. It blocks, and calls never overlap. */
    void poll(Listener listener);

    /** All events of a finished run. Empty if the run is still going, or is not stored here. */
    Optional<Flux<Event>> eventsOf(String run);
}
