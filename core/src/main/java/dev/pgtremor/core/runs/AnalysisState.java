package dev.pgtremor.core.runs;

import dev.pgtremor.core.detection.RunClock;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.recurrence.Recurrences;
import dev.pgtremor.core.results.Finding;
import java.util.List;

/**
 * The stored form of a {@link RunAnalysis}. Any change to it, or to a record within it, needs a higher {@link #VERSION}
 * and a step in {@link StateMigration}. The detectors' own records are the exception: each has a version of its own.
 */
record AnalysisState(
        int stateVersion,
        Event first,
        long nextSeq,
        boolean ended,
        ResultBuilder.State result,
        RunClock.State clock,
        Episodes.State episodes,
        Detectors.State detectors,
        Recurrences.State recurrences,
        List<Finding> openFindings) {
    static final int VERSION = 4;
}
