package dev.pgtremor.core.events;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What the user says a run is.
 *
 * @param criteria set for the runs of a sweep
 * @param build tells the server's executables apart, such as a hash of them; null where they are not at hand
 * @param block set for a side of a paired study
 */
public record Labels(
        String experiment,
        String variant,
        @Nullable String revision,
        boolean asBaseline,
        Parameters params,
        @Nullable Criteria criteria,
        @Nullable String build,
        @Nullable Block block) {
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

    public Labels(
            String experiment,
            String variant,
            @Nullable String revision,
            boolean asBaseline,
            Parameters params,
            @Nullable Criteria criteria) {
        this(experiment, variant, revision, asBaseline, params, criteria, null, null);
    }

    public Labels withBuild(@Nullable String identity) {
        return new Labels(experiment, variant, revision, asBaseline, params, criteria, identity, block);
    }

    public Labels inBlock(@Nullable Block paired) {
        return new Labels(experiment, variant, revision, asBaseline, params, criteria, build, paired);
    }
}
