package dev.pgtremor.cli.mail;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.cli.rendering.ComparisonText;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.verdicts.Arm;
import dev.pgtremor.core.verdicts.Comparisons;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.inputs.Sides;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Variant;
import dev.pgtremor.sweep.running.Sweep;
import dev.pgtremor.sweep.schedule.Attempt;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a reader needs to judge a result and to repeat it, in 72 columns. What the runs do not tell is left out. */
public final class Mail {
    private final Setup setup;
    private final String commands;
    private final String method;

    private Mail(Setup setup, String commands, String method) {
        this.setup = setup;
        this.commands = commands;
        this.method = method;
    }

    /** Describes only the runs that the verdict rests on. {@code skipS} is what was left out at the start of each. */
    public static Mail ofComparison(
            Sides sides, Rules rules, Comparison comparison, RunCommands commands, double skipS) {
        List<Arm> variants = Comparisons.judgedRuns(sides.baseline(), sides.candidate(), rules);
        return new Mail(
                new Setup(variants, List.of()),
                commands.text(variants),
                new Method(variants, List.of(comparison), rules).ofPastRuns(skipS));
    }

    /** The plan adds what runs do not record. {@code arguments} are those that pgtremor was called with. */
    public static Mail ofSweep(
            Plan plan,
            Sweep.Outcome outcome,
            List<Comparison> comparisons,
            ArchiveStore archives,
            List<String> arguments) {
        List<RunResult> runs = outcome.attempts().stream().map(Attempt::result).toList();
        List<Arm> variants = plan.variants().stream()
                .map(Variant::name)
                .map(name -> new Arm(
                        name,
                        runs.stream().filter(run -> run.variant().equals(name)).toList()))
                .toList();
        List<String> call = Stream.concat(Stream.of("pgtremor"), Secrets.NONE.hideInCommand(arguments).stream())
                .toList();
        return new Mail(
                new Setup(variants, plan.variants()),
                RunCommands.in(archives, runs).text(variants) + "Run by:\n" + ShellCommand.wrapped(call),
                new Method(variants, comparisons, plan.rules()).ofSweep(plan, outcome.ending()));
    }

    /** The whole mail, with this text as its result. */
    public String above(String result) {
        return Stream.of(setup.text(), commands, ComparisonText.wrap(method, ""), result)
                .filter(block -> !block.isBlank())
                .collect(joining("\n"));
    }

    /** Tells the writer what a reader will ask for, and the mail lacks. */
    public Optional<String> gaps() {
        List<String> missing = new ArrayList<>(setup.unknown());
        if (commands.isEmpty()) {
            missing.add("the command");
        }
        return missing.isEmpty()
                ? Optional.empty()
                : Optional.of("add by hand what these runs did not record: " + String.join(", ", missing));
    }
}
