package dev.pgtremor.jobs;

import dev.pgtremor.core.runs.RunAnalysis;
import org.jspecify.annotations.Nullable;

/** What the spike job knows of one run. Its fields are a stored format. */
final class RunState {
    long epoch;
    long nextSeq;

    /** Wall-clock time of its latest event. */
    long heardMs;

    /** Wall-clock time of its one timer. */
    long timerMs;

    /** It fell silent, and was declared incomplete. It may yet come back. */
    boolean lost;

    /** It is a replay that is to alert no one. */
    boolean quiet;

    /** Null before its start and after its end. */
    @Nullable
    RunAnalysis analysis;
}
