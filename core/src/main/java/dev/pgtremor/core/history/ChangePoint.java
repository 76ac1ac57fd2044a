package dev.pgtremor.core.history;

/**
 * The first revision of a new level.
 *
 * @param latest the newest revision when the cut was made, beyond which it cannot move
 * @param continues it is a further stage of the creep that the cut before it belongs to
 * @param horizon the revisions before this place are a rough past, which counts neither as its old level nor as noise
 * @param period that of the cycle of which it is one more turn, and so is not reported; else {@link Cycle#NONE}
 */
record ChangePoint(
        int at, int latest, double sign, boolean continues, int horizon, int period, LevelChange.Moment found) {
    ChangePoint movedTo(int place, int newLatest) {
        return new ChangePoint(place, newLatest, sign, continues, horizon, period, found);
    }

    ChangePoint afterInsertionAt(int place) {
        return new ChangePoint(
                at + (at >= place ? 1 : 0),
                latest + (latest >= place ? 1 : 0),
                sign,
                continues,
                horizon + (horizon > place ? 1 : 0),
                period,
                found);
    }

    ChangePoint outOfItsCycle(LevelChange.Moment now) {
        return new ChangePoint(at, latest, sign, false, horizon, Cycle.NONE, now);
    }
}
