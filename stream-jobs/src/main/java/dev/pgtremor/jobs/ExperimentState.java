package dev.pgtremor.jobs;

import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Exclusion;
import dev.pgtremor.core.results.RunResult;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Version 1 of the fluctuation job's state, which held a whole experiment in one value. {@link ExperimentStore} migrates
 * it. Old checkpoints hold this class's name, so it must not be renamed or moved.
 */
record ExperimentState(Runs experiment, Told bulletin) {
    record Runs(
            Map<String, RunResult> runs,
            Map<String, Exclusion> exclusions,
            Map<String, Long> droppedUpToMs,
            @Nullable RunResult earliest,
            @Nullable RunResult latestAsBaseline) {}

    record Told(Map<String, Conclusion> told, long version) {}
}
