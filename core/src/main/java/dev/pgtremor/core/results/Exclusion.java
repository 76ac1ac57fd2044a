package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;

/**
 * The user's word that a run is spoiled, or is not after all.
 *
 * @param id the run's
 * @param version the epoch time at which it was said
 */
public record Exclusion(String id, long version, String experiment, String variant, long startMs, boolean excluded)
        implements Snapshot {
    public Exclusion {
        requireNonNull(id, "id is missing");
        requireNonNull(experiment, "experiment is missing");
        requireNonNull(variant, "variant is missing");
    }
}
