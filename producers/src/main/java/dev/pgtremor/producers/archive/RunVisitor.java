package dev.pgtremor.producers.archive;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.runs.RunFollower;
import java.util.List;
import java.util.function.Consumer;

/** Receives runs one after another. */
public interface RunVisitor {
    /** Takes a run's start event. */
    void begin(Event first);

    /** Takes the start of a run that the caller analyses, so that it need not be analysed twice. */
    default void begin(Event first, RunFollower analysis) {
        begin(first);
    }

    /** Takes each later event. */
    void event(Event event);

    /** Takes a later event that was read from an archive, with its line there. */
    default void event(Event event, byte[] line) {
        event(event);
    }

    /** Takes a later event that the caller's analysis has had, with the findings that it changed. */
    default void analysed(Event event, List<Finding> changed) {
        event(event);
    }

    /** No more will come of this run, whether or not it had an end event. */
    void end();

    /** One that treats all events alike. */
    static RunVisitor ofEach(Consumer<Event> action) {
        return new RunVisitor() {
            @Override
            public void begin(Event first) {
                action.accept(first);
            }

            @Override
            public void event(Event event) {
                action.accept(event);
            }

            @Override
            public void end() {}
        };
    }
}
