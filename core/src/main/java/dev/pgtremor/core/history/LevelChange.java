package dev.pgtremor.core.history;

import dev.pgtremor.core.results.History;

/**
 * A change of level on one track. Revisions are given by their place in the timeline.
 *
 * @param before the level before it, as a logarithm of the metric
 * @param change in the logarithm of the metric
 * @param after the last revision that is surely from before the change
 * @param by the first revision that surely has the whole change
 * @param tSquared the square of its t-statistic, which says how clear it is
 */
record LevelChange(
        Track track,
        History.Shape shape,
        double before,
        double change,
        int revision,
        int after,
        int by,
        double tSquared,
        Moment found,
        boolean undone) {
    /** When something came to light: at which of the timeline's runs, and the revision of that run. */
    record Moment(int run, int revision) {}

    boolean worse() {
        return shape == History.Shape.FAILURE || change * track.metric().goodSign() < 0;
    }

    /** Whether this change and one on another track can have the same cause. */
    boolean coincides(LevelChange other) {
        return !track.equals(other.track)
                && worse() == other.worse()
                && (shape == History.Shape.FAILURE) == (other.shape == History.Shape.FAILURE)
                && after <= other.by
                && other.after <= by;
    }
}
