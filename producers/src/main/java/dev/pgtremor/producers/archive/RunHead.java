package dev.pgtremor.producers.archive;

import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;

/** As much of a run as it takes to find it among others. */
public record RunHead(String id, String experiment, String variant, long startMs, RunStatus status) {
    public static RunHead of(RunResult run) {
        return new RunHead(run.id(), run.experiment(), run.variant(), run.startMs(), run.status());
    }
}
