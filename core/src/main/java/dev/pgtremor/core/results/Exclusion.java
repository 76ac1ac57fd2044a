package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;

/**
 * Records that the user excluded a run from its series, or included it again.
 *
 * @param id the run's id
 * @param version the epoch time of the user's command
 */
public record Exclusion(String id, long version, String experiment, String variant, long startMs, boolean excluded)
        implements Snapshot {
    public Exclusion {
        requireNonNull(id, "id is missing");
        requireNonNull(experiment, "experiment is missing");
        requireNonNull(variant, "variant is missing");
    }
}
