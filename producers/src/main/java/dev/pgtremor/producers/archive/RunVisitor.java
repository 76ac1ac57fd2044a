package dev.pgtremor.producers.archive;

import dev.pgtremor.core.events.Event;

/** Receives runs one after another. */
public interface RunVisitor {
    /** Takes a run's start event. */
    void begin(Event first);

    /** Takes each later event. */
    void event(Event event);

    /** No more will come of this run, whether or not it had an end event. */
    void end();
}
