package dev.pgtremor.cli.sweeps;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.mail.Mail;
import dev.pgtremor.cli.rendering.ComparisonText;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.results.SweepResult;
import dev.pgtremor.sweep.running.Sweep;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The --format option of sweep and versus. */
final class StudyFormat {
    private enum Format {
        TEXT,
        MAIL,
        MARKDOWN
    }

    @Option(
            names = "--format",
            paramLabel = "text|mail|markdown",
            description =
                    "Default: text, 72 columns wide. A mail begins with the machine, the settings, the commands and the method.")
    private Format format = Format.TEXT;

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    String text(SweepResult result, Plan plan, Sweep.Outcome outcome, Home home) {
        return switch (format) {
            case TEXT -> SweepText.of(result);
            case MARKDOWN -> SweepText.markdown(result);
            case MAIL -> {
                Mail mail = Mail.ofSweep(plan, outcome, result.comparisons(), home.archives(), arguments());
                mail.gaps().ifPresent(home.notes());
                yield mail.above(SweepText.of(result, ComparisonText::forMail));
            }
        };
    }

    private List<String> arguments() {
        return requireNonNull(command).root().commandLine().getParseResult().originalArgs();
    }
}
