package dev.pgtremor.core.results;

/** Whether a difference is real. */
public enum Verdict implements Labelled {
    REGRESSION,
    IMPROVEMENT,
    /** Surely worse in one place, and surely better in another. */
    MIXED,
    NO_CHANGE,
    INCONCLUSIVE;

    public boolean worse() {
        return this == REGRESSION || this == MIXED;
    }

    public boolean changed() {
        return worse() || this == IMPROVEMENT;
    }
}
