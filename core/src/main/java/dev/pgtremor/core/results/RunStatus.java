package dev.pgtremor.core.results;

/** How far a run got. */
public enum RunStatus implements Labelled {
    RUNNING,
    COMPLETE,
    /** The tool reported an error, with or without a summary. */
    ABORTED,
    /** Cut short before its summary. */
    INCOMPLETE
}
