package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.producers.archive.RunHead;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses runs. A part that is null or empty lets every run pass.
 *
 * @param statuses labels of {@link RunStatus}, or {@link #EXCLUDED}, which an excluded run has in place of its own
 * @param sinceMs epoch time; a run whose start is unknown did not start after it
 */
public record RunFilter(
        @Nullable String experiment,
        @Nullable String variant,
        Set<String> statuses,
        @Nullable Long sinceMs) {
    public static final String EXCLUDED = "excluded";
    public static final RunFilter NONE = new RunFilter(null, null, Set.of(), null);

    public RunFilter {
        statuses = Set.copyOf(statuses);
    }

    public boolean isEmpty() {
        return experiment == null && variant == null && statuses.isEmpty() && sinceMs == null;
    }

    /** For runs that are rows of a table, and have no experiment or variant of the user's choosing. */
    RunFilter withoutLabels() {
        return new RunFilter(null, null, statuses, sinceMs);
    }

    boolean passes(RunHead run, Set<String> excluded) {
        return (experiment == null || experiment.equals(run.experiment()))
                && (variant == null || variant.equals(run.variant()))
                && (statuses.isEmpty()
                        || statuses.contains(
                                excluded.contains(run.id())
                                        ? EXCLUDED
                                        : run.status().label()))
                && (sinceMs == null || (run.startMs() > 0 && run.startMs() >= sinceMs));
    }
}
