package dev.pgtremor.cli.command;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.output.Secrets;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a run is. */
public final class LabelOptions {
    /** Labels are repeated in every event, and become InfluxDB's tags. */
    private static final int LONGEST = 200;

    @Option(names = "--experiment", paramLabel = "NAME", description = "The variants that are compared.")
    private String experiment = Labels.DEFAULT;

    @Option(names = "--variant", paramLabel = "NAME", description = "The thing under test, such as master or patched.")
    private String variant = Labels.DEFAULT;

    @Option(names = "--revision", paramLabel = "NAME", description = "Which build of the variant, such as a commit.")
    private @Nullable String revision;

    @Option(names = "--as-baseline", description = "Make this variant the experiment's baseline.")
    private boolean asBaseline;

    @Option(
            names = "--param",
            paramLabel = "KEY=VALUE",
            description = "A further parameter of the workload. May be repeated.")
    private Map<String, String> params = new LinkedHashMap<>();

    public Labels labels() {
        Map<String, String> checked = new LinkedHashMap<>();
        params.forEach((name, value) -> {
            if (Parameters.name(name).isEmpty()) {
                throw Failure.badInput("--param needs a name with a letter or a digit in it, as in --param idle=100");
            }
            checked.put(name, Secrets.NONE.hide(checked("--param " + Figures.printable(name), value)));
        });
        return new Labels(
                checked("--experiment", experiment),
                checked("--variant", variant),
                revision == null ? null : checked("--revision", revision),
                asBaseline,
                Parameters.of(checked));
    }

    static String checked(String option, String text) {
        if (text.isEmpty() || text.length() > LONGEST) {
            throw Failure.badInput(option + " needs a value of 1 to " + LONGEST + " characters");
        }
        return text;
    }
}
