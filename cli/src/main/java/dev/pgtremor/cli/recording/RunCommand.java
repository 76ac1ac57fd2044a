package dev.pgtremor.cli.recording;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.LabelOptions;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.rendering.RunText;
import dev.pgtremor.cli.rendering.RunsDocument;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.experiments.CiCheck;
import dev.pgtremor.core.output.ScriptLabels;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.joining.Inbox;
import dev.pgtremor.producers.live.Benchmark;
import dev.pgtremor.producers.live.Recorder;
import dev.pgtremor.producers.live.RunOptions;
import dev.pgtremor.producers.live.Terminal;
import dev.pgtremor.producers.tools.ToolCommand;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = "Runs a benchmark and watches it. Its output and exit status pass through.",
        footer = {
            "",
            "Examples:",
            "  pgtremor run -- pgbench -S -c 8 -T 60",
            "  pgbench -P 1 -T 60 2>&1 | pgtremor run -",
            "",
            "A script labels its next benchmarks by printing a line such as:",
            "  pgtremor: variant=on wal_level=logical"
        })
public final class RunCommand extends Subcommand {

    @Mixin
    private LabelOptions labels;

    @Mixin
    private CiOptions ciOptions;

    @Mixin
    private ServerLogOptions serverLog;

    @Mixin
    private ProfileOptions profile;

    @Mixin
    private NoteOption note;

    @Mixin
    private NotifyOption notify;

    @Option(
            names = "--db",
            paramLabel = "URI",
            description = "The database to sample. Default: the one that pgbench connects to.")
    private @Nullable String database;

    @Option(
            names = "--sample",
            paramLabel = "PERIOD|off",
            description = "How often to sample the server and the host. Default: 1s.")
    private @Nullable String sample;

    @Option(names = "--pause-floor-ms", paramLabel = "MS", description = "Shorter pauses are no finding. Default: 75.")
    private @Nullable String pauseFloor;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "Let an agent and further clients take part in the run, under this name.")
    private @Nullable String name;

    @Option(
            names = "--join",
            paramLabel = "NAME",
            description = "Add these clients to the run of that name, whose labels and samples then hold.")
    private @Nullable String join;

    @CommandLine.Parameters(
            paramLabel = "COMMAND",
            arity = "1..*",
            description = "The benchmark with its arguments, or - to read its output from a pipe.")
    private List<String> words = List.of();

    private volatile String signal = "";

    @Override
    public Integer call() throws IOException, InterruptedException {
        boolean piped = words.get(0).equals("-");
        if (piped && words.size() > 1) {
            throw Failure.badInput("options go before the '-', and nothing comes after it");
        }
        if (name != null && join != null) {
            throw Failure.badInput("a run either has a --name or does --join another, and not both");
        }
        if (join != null && (serverLog.file() != null || profile.wanted())) {
            throw Failure.badInput("a run that does --join adds only its clients; give "
                    + (profile.wanted() ? "--profile" : "--server-log")
                    + " to the run with the --name, or to its agent");
        }
        if (join != null && (note.given() || notify.wanted())) {
            throw Failure.badInput("a run that does --join adds only its clients; give "
                    + (note.given() ? "--note" : "--notify") + " to the run with the --name");
        }
        Home home = loadHome();
        RunOptions options = new RunOptions(
                labels.labels(),
                database,
                join == null ? home.settings().samplePeriod(sample) : null,
                home.settings().pauseFloorMs(pauseFloor),
                serverLog.file(),
                serverLog.queryText());
        Benchmark benchmark = new Benchmark(
                piped ? List.of() : words, environment(), console().in());
        benchmark.requireProgram();
        CiCheck ciCheck = ciOptions.read(home);
        int status;
        if (benchmark.tool().map(ToolCommand::isBenchmark).orElse(true)) {
            status = watch(home.created(), benchmark, options.profiledBy(profile.perf(console()::note)), ciCheck);
        } else {
            passSignals(benchmark);
            status = benchmark.runUnwatched();
        }
        if (signal.equals("INT") && status == ExitStatus.ofSignal("INT")) {
            console().dieOfCtrlC();
        }
        return status;
    }

    private void passSignals(Benchmark benchmark) {
        console().onStop(caught -> {
            signal = caught;
            benchmark.interrupt(caught);
        });
    }

    private int watch(Home home, Benchmark benchmark, RunOptions options, CiCheck ciCheck) {
        Terminal terminal = new Terminal(console().out(), console().err());
        Notifier notifier = notify.read(home);
        Announcer announcer = new Announcer(terminal::note, note.read(home, terminal::note));
        Inbox inbox = name == null ? null : home.inbox("--name", name);
        Recorder recorder = join == null
                ? notifier.recorder(terminal)
                : Recorder.joining(
                        home.inbox("--join", join),
                        new ArchiveStore(home.settings().home().resolve("joined")),
                        terminal,
                        Clock.systemUTC());
        passSignals(benchmark);
        Recorder.Outcome outcome = recorder.outlivedByItsBenchmark().record(benchmark, options, inbox, announcer);
        summary(outcome.reports()).forEach(terminal::note);
        print(RunsDocument.of(outcome.reports(), home.annotations(), List.of(), List.of()), () -> "");
        note.publish(home, terminal::note);
        Integer own = outcome.end().exitStatus();
        if (own == null
                && !outcome.end().interrupted()
                && outcome.reports().get(0).result().tool() == null) {
            throw Failure.badInput(
                    "standard input held no output of pgbench or sysbench. pgbench prints its progress on standard error, so use: pgbench -P 1 ... 2>&1 | pgtremor run -");
        }
        int status = own != null ? own : ExitStatus.ofSignal(signal);
        VariantChecks checks = new VariantChecks(home, ciCheck, terminal::note);
        try {
            return status == ExitStatus.DONE && checks.fail(outcome.reports()) ? ExitStatus.MATCHED : status;
        } finally {
            notifier.finish(outcome::reports, checks.verdicts(), terminal::note);
        }
    }

    /** Where a script has labelled its runs apart, each is introduced by what is its own. */
    private List<String> summary(List<RunReport> reports) {
        Set<String> varying = Parameters.varying(
                reports.stream().map(report -> labelsOf(report.result())).toList());
        List<String> lines = new ArrayList<>();
        for (RunReport report : reports) {
            if (join != null) {
                lines.add("this part of " + Figures.printable(join) + " " + RunText.figures(report.result()));
                continue;
            }
            if (!varying.isEmpty()) {
                lines.add("with "
                        + Figures.printable(labelsOf(report.result())
                                .only(varying::contains)
                                .toString()) + ":");
            }
            lines.addAll(RunText.summary(report));
        }
        return lines;
    }

    private static Parameters labelsOf(RunResult run) {
        return ScriptLabels.asPrinted(run.experiment(), run.variant(), run.revision(), run.parameters());
    }
}
