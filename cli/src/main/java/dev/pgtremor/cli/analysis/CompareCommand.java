package dev.pgtremor.cli.analysis;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.command.TableFlags;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.mail.Mail;
import dev.pgtremor.cli.mail.RunCommands;
import dev.pgtremor.cli.rendering.ComparisonText;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.experiments.CiCheck;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.verdicts.Rules;
import dev.pgtremor.producers.archive.RunVisitor;
import dev.pgtremor.producers.inputs.PastRuns;
import dev.pgtremor.producers.inputs.Sides;
import dev.pgtremor.sweep.yaml.RawValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "compare",
        description = "Says whether a difference is real. Exits with 3 on a regression.",
        footer = {
            "",
            "For the runs of a sweep, the defaults are its plan's metric and limits.",
            "",
            "Examples:",
            "  pgtremor compare --baseline locks/master --candidate locks/patched",
            "  pgtremor compare --baseline locks/master --candidate locks/v2 --format mail",
            "  pgtremor compare --baseline old-logs/ --candidate new-logs/",
            "  pgtremor compare results.txt --baseline master --candidate patched",
            "  pgtremor compare mail.txt --baseline 'Without patch' --candidate '#2'"
        })
public final class CompareCommand extends Subcommand {
    private enum Format {
        TEXT,
        MAIL,
        MARKDOWN,
        CSV
    }

    @Mixin
    private TableFlags tables;

    @CommandLine.Parameters(
            paramLabel = "TABLE",
            arity = "0..1",
            description =
                    "A table or a whole mail, or - for one on standard input. X and Y then name two columns, two variants, or two blocks by their captions or as #N.")
    private @Nullable String table;

    @Option(
            names = "--baseline",
            paramLabel = "X",
            required = true,
            description =
                    "A log, an archive or a file of numbers; a folder of them; -; a run's id, last, EXPERIMENT or EXPERIMENT/VARIANT.")
    private String baseline = "";

    @Option(
            names = "--candidate",
            paramLabel = "Y",
            required = true,
            description = "The same, for the side under test.")
    private String candidate = "";

    @Option(
            names = "--metric",
            paramLabel = "tps|latency|p99|cpu",
            description =
                    "Default: tps, or latency where a rate limit fixes tps. cpu is the CPU time of client and server per transaction.")
    private @Nullable Metric metric;

    @Option(names = "--skip", paramLabel = "TIME", description = "Leave out each run's first seconds, such as 10s.")
    private @Nullable String skip;

    @Option(
            names = "--ignore-param",
            paramLabel = "KEY",
            split = ",",
            description = "Pool runs that differ in this parameter. May be repeated.")
    private List<String> ignored = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "text|mail|markdown|csv",
            description =
                    "Default: text, 72 columns wide. A mail begins with the machine, the settings, the commands and the method.")
    private Format format = Format.TEXT;

    @Option(
            names = "--fail-on",
            paramLabel = "VERDICT",
            split = ",",
            description = "Exit with 3 on these verdicts too, such as inconclusive.")
    private List<String> failOn = new ArrayList<>();

    @Option(names = "--confidence", paramLabel = "PCT", description = "Of the interval. Default: 99.")
    private @Nullable String confidence;

    @Option(names = "--min-change", paramLabel = "PCT", description = "A smaller change is none. Default: 1.")
    private @Nullable String minChange;

    @Option(
            names = "--no-change-within",
            paramLabel = "PCT",
            description = "'No change' needs the whole interval within this. Default: 2.")
    private @Nullable String noChangeWithin;

    @Override
    public Integer call() {
        rules(Rules.USUAL); // a mistake in an option is named before any input is read
        Set<Verdict> failing = CiCheck.verdicts(failOn);
        double skipS =
                skip == null ? 0 : new RawValue(skip, "--skip").duration().toMillis() / 1000.0;
        RunCommands commands = new RunCommands();
        Sides sides = table == null ? readInputs(loadHome(), skipS, commands) : readFile(table, skipS);
        Rules rules = rules(Rules.carriedBy(sides.candidate().runs()));
        Comparison comparison = sides.compare(rules);
        if (format == Format.CSV && !json()) {
            console().note(Figures.printable(comparison.message()));
        }
        print(comparison, () -> switch (format) {
            case TEXT -> ComparisonText.Format.TEXT.print(comparison);
            case MARKDOWN -> ComparisonText.Format.MARKDOWN.print(comparison);
            case CSV -> ComparisonText.Format.CSV.print(comparison);
            case MAIL -> {
                Mail mail = Mail.ofComparison(sides, rules, comparison, commands, skipS);
                mail.gaps().ifPresent(console()::note);
                yield mail.above(ComparisonText.forMail(comparison));
            }
        });
        return comparison.verdict().worse() || failing.contains(comparison.verdict())
                ? ExitStatus.MATCHED
                : ExitStatus.DONE;
    }

    private Rules rules(Rules defaults) {
        return new Rules(
                percent(confidence, "--confidence", defaults.confidencePct()),
                percent(minChange, "--min-change", defaults.minChangePct()),
                percent(noChangeWithin, "--no-change-within", defaults.noChangePct()),
                metric == null ? defaults.metric() : metric,
                ignored.stream().map(Parameters::name).collect(Collectors.toSet()));
    }

    private Sides readInputs(Home home, double skipS, RunCommands commands) {
        TableOptions options = tables.options(List.of(), metric);
        return Sides.of(
                baseline,
                candidate,
                (word, name) -> {
                    PastRuns past = home.pastRuns(Labels.NONE, null, options, skipS);
                    return (format == Format.MAIL ? past.showing(RunVisitor.ofEach(commands::note)) : past).add(word);
                },
                console()::note);
    }

    private Sides readFile(String file, double skipS) {
        Sides sides = Sides.inFile(
                file,
                console().in(),
                tables.options(List.of(baseline, candidate), metric),
                name -> loadHome().pastRuns(Labels.NONE, null, TableOptions.USUAL, skipS),
                console()::note);
        if (skipS > 0
                && Stream.of(sides.baseline(), sides.candidate())
                        .anyMatch(side -> side.runs().stream().anyMatch(run -> run.tool() == null))) {
            throw Failure.badInput("a table has no progress lines, which --skip needs");
        }
        return sides;
    }

    private static double percent(@Nullable String text, String flag, double usual) {
        return text == null ? usual : new RawValue(text, flag).percent();
    }
}
