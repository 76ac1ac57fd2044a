package dev.pgtremor.core.history;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.History;
import java.util.List;

/**
 * All that is kept of a variant's old revisions once their runs are dropped. It is part of the fluctuation job's state.
 *
 * @param beforeMs a revision is retired if all its runs started before this time
 * @param runs how many runs those revisions had
 * @param searchFromMs a change that was complete before this time is either among {@code changes}, or there was none
 * @param changes those that were found in the retired revisions, and in the oldest of the others
 */
public record RetiredRevisions(long beforeMs, int runs, long searchFromMs, List<SettledChange> changes) {
    public static final RetiredRevisions NONE = new RetiredRevisions(0, 0, 0, List.of());

    public RetiredRevisions {
        changes = List.copyOf(changes);
    }

    public RetiredRevisions plusRuns(int more) {
        return new RetiredRevisions(beforeMs, runs + more, searchFromMs, changes);
    }

    /**
     * A change whose place and size are final. A later revision can still undo it.
     *
     * @param change as it reads while it is not undone
     * @param byMs the start of the first revision that surely has all of it
     * @param standing its steps on those tracks where no revision has undone it yet
     */
    public record SettledChange(History.Change change, long byMs, List<Step> standing) {
        public SettledChange {
            standing = List.copyOf(standing);
        }
    }

    /** A change on one track, with the level before it, as logarithms of the metric. */
    public record Step(Parameters track, double before, double change) {}
}
