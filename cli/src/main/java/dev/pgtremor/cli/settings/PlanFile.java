package dev.pgtremor.cli.settings;

import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.planfile.PlanReader;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a sweep's plan.
 *
 * @deprecated use {@link PlanReader}
 */
@Deprecated
public final class PlanFile {
    private PlanFile() {}

    /** Values from the command line, which replace the plan's own. */
    public record Flags(
            @Nullable String experiment,
            @Nullable String revision,
            @Nullable String seed,
            @Nullable String budget) {
        public static final Flags NONE = new Flags(null, null, null, null);
    }

    public static Plan read(Path file, Flags flags, Map<String, String> environment) {
        return PlanReader.read(
                file,
                new PlanReader.Overrides(flags.experiment(), flags.revision(), flags.seed(), flags.budget()),
                environment);
    }
}
