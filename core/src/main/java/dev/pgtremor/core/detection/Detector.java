package dev.pgtremor.core.detection;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Finding;
import java.util.List;

/**
 * Takes one run's events in order, and gives findings that depend on nothing else. One that remembers anything must also
 * be {@link Stateful}, and keep its state bounded.
 */
public interface Detector {
    /** Returns what this event began, changed or ended. */
    List<? extends Detection> accept(Event event, RunContext run);

    /** Returns what is still open, closed as if the run ended here. It changes nothing, since the run may yet go on. */
    default List<? extends Detection> ending(RunContext run) {
        return List.of();
    }

    /**
     * Is shown each version of every detector's episodes, and returns true to keep one from being reported.
     *
     * @param better the episode is a shift to a faster level
     */
    default boolean absorbs(Finding episode, boolean better) {
        return false;
    }
}
