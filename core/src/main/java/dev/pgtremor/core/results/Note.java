package dev.pgtremor.core.results;

import static java.util.Objects.requireNonNull;

/**
 * What the user wrote about a run. It takes no part in any analysis.
 *
 * @param id the run's id
 * @param version the epoch time of the user's command
 * @param text empty once the note has been removed
 */
public record Note(String id, long version, String experiment, String variant, long startMs, String text)
        implements Snapshot {
    public Note {
        requireNonNull(id, "id is missing");
        requireNonNull(experiment, "experiment is missing");
        requireNonNull(variant, "variant is missing");
        requireNonNull(text, "text is missing");
    }
}
