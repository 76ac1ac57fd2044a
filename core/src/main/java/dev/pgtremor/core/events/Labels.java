package dev.pgtremor.core.events;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What the user says a run is.
 *
 * @param criteria set for the runs of a sweep
 */
public record Labels(
        String experiment,
        String variant,
        @Nullable String revision,
        boolean asBaseline,
        Parameters params,
        @Nullable Criteria criteria) {
    /** The experiment and the variant of a run that names none. */
    public static final String DEFAULT = "default";

    public static final Labels NONE = new Labels(DEFAULT, DEFAULT, null, false, Parameters.NONE);

    public Labels {
        requireNonNull(experiment, "experiment is missing");
        requireNonNull(variant, "variant is missing");
        requireNonNull(params, "params is missing");
    }

    public Labels(String experiment, String variant, @Nullable String revision, boolean asBaseline, Parameters params) {
        this(experiment, variant, revision, asBaseline, params, null);
    }
}
