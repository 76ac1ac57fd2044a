package dev.pgtremor.sweep.schedule;

import dev.pgtremor.core.results.Labelled;

/** Why a study is over. */
public enum Ending implements Turn, Labelled {
    /** It has made all its repeats. */
    COMPLETE,
    SETTLED,
    /** Its time, or its number of runs, is spent. */
    BUDGET,
    /** No point has results on both sides, so further runs would settle nothing. */
    NO_RESULTS
}
