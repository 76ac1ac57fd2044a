package dev.pgtremor.cli.sweeps;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.recording.Notifier;
import dev.pgtremor.cli.recording.NotifyOption;
import dev.pgtremor.cli.report.Report;
import dev.pgtremor.cli.report.ReportFile;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.experiments.CiCheck;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.producers.live.Terminal;
import dev.pgtremor.producers.profiling.Perf;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.results.SweepPreview;
import dev.pgtremor.sweep.results.SweepResult;
import dev.pgtremor.sweep.running.Host;
import dev.pgtremor.sweep.running.Interruption;
import dev.pgtremor.sweep.running.Pooling;
import dev.pgtremor.sweep.running.Preflight;
import dev.pgtremor.sweep.running.Recording;
import dev.pgtremor.sweep.running.Sweep;
import dev.pgtremor.sweep.schedule.Attempt;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What sweep and versus share: all but where the plan comes from. */
abstract class StudyCommand extends Subcommand {
    @Option(names = "--dry-run", description = "Check the study, and print its schedule and its length.")
    private boolean dryRun;

    @Option(names = "--restart", description = "Begin anew, though an earlier call for this study is unfinished.")
    private boolean restart;

    @Option(names = "--sample", paramLabel = "PERIOD|off", description = "As for run.")
    private @Nullable String sample;

    @Option(names = "--query-text", description = "As for run.")
    private boolean queryText;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "The report. Default: a new file under sweeps/ in the home.")
    private @Nullable Path output;

    @Option(
            names = "--fail-on",
            paramLabel = "VERDICT",
            split = ",",
            description = "Also exit with 3 on these verdicts, such as inconclusive.")
    private List<String> failOn = new ArrayList<>();

    @Mixin
    private final StudyFormat format = new StudyFormat();

    @Mixin
    private final NotifyOption notify = new NotifyOption();

    private volatile String signal = "INT";

    abstract Plan plan();

    /** What keeps this study's runs apart from those of an earlier one; nothing if their builds are sure to be the same. */
    abstract Optional<String> remedyForPooling();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Home home = loadHome();
        Plan plan = plan();
        Duration samplePeriod = home.settings().samplePeriod(sample);
        Set<Verdict> failing = CiCheck.verdicts(failOn);
        Notifier notifier = notify.read(home);
        home.settings().remoteKafka(); // a wrong address is to be named now, and not in mid-run
        if (output != null) {
            ReportFile.requireWritable(output);
        }
        Host host = new Host(environment(), () -> postgres(home));
        List<Failure> problems = Preflight.check(plan, host);
        Optional<String> pooling = problems.isEmpty() ? pooling(home, plan, host) : Optional.empty();
        if (dryRun) {
            List<String> warnings = Stream.concat(problems.stream().map(Failure::getMessage), pooling.stream())
                    .toList();
            warnings.forEach(warning -> console().note("warning: " + Figures.printable(warning)));
            SweepPreview preview = SweepPreview.of(plan, warnings);
            print(preview, () -> SweepText.of(preview, plan));
            return ExitStatus.DONE;
        }
        if (!problems.isEmpty()) {
            problems.stream().skip(1).forEach(problem -> console().note(String.valueOf(problem.getMessage())));
            throw problems.get(0);
        }
        pooling.ifPresent(warning -> console().note("warning: " + Figures.printable(warning)));
        Interruption interruption = new Interruption();
        console().onStop(name -> {
            signal = name;
            interruption.interrupt();
        });
        try {
            return exitStatus(run(home.created(), plan, host, samplePeriod, notifier, interruption), failing);
        } catch (Interruption.Stopped stopped) {
            console().note("interrupted; the same command resumes the sweep");
            if (signal.equals("INT")) {
                console().dieOfCtrlC();
            }
            return ExitStatus.ofSignal(signal);
        }
    }

    private int exitStatus(SweepResult result, Set<Verdict> failing) {
        if (result.regressed()) {
            return ExitStatus.MATCHED;
        }
        // With no baseline to judge by, success would let a broken set-up pass in CI.
        if (result.lacksBaseline()) {
            return ExitStatus.UNREACHABLE;
        }
        List<Verdict> matched = failing.stream()
                .filter(verdict -> result.hasVerdictAmong(Set.of(verdict)))
                .toList();
        matched.forEach(verdict -> console().note("--fail-on matched the verdict " + verdict.label()));
        return matched.isEmpty() ? ExitStatus.DONE : ExitStatus.MATCHED;
    }

    private SweepResult run(
            Home home,
            Plan plan,
            Host host,
            @Nullable Duration samplePeriod,
            Notifier notifier,
            Interruption interruption) {
        SweepProgress progress = new SweepProgress(console(), plan);
        Recording recording = new Recording(
                notifier.recorder(Terminal.notesOnly(progress::note)),
                samplePeriod,
                home.settings().pauseFloorMs(null),
                run -> home.archives()
                        .find(run)
                        .flatMap(archive -> home.pastRuns().add(archive.toString()).counting().stream()
                                .findFirst()),
                queryText,
                plan.profiling() == null ? null : Perf.find(plan.profiling().callGraph(), progress::note));
        Map<Notifier.Subject, Comparison> verdicts = new HashMap<>();
        Sweep.Outcome ended = null;
        try (Sweep sweep = new Sweep(plan, host, sweeps(home), recording, interruption)) {
            if (restart) {
                sweep.forget();
            }
            Sweep.Outcome outcome;
            try (progress) {
                outcome = sweep.run(progress);
            }
            ended = outcome;
            Path report = output != null
                    ? output.toAbsolutePath()
                    : sweep.folder().resolve(outcome.attempts().get(0).result().id() + ".html");
            SweepResult result = SweepResult.of(
                    plan,
                    outcome,
                    () -> home.pastRuns().addExperiment(plan.experiment()).counting(),
                    report);
            // A lasting difference from a reference is no regression, so only the history can raise an alert there.
            if (!plan.hasReference()) {
                result.comparisons()
                        .forEach(verdict -> verdicts.put(
                                new Notifier.Subject(
                                        plan.experiment(), verdict.candidate().name()),
                                verdict));
            }
            print(result, () -> format.text(result, plan, outcome, home));
            ReportFile.write(report, Report.ofSweep(home, result));
            SweepText.notes(result).forEach(console()::note);
            sweep.forget();
            return result;
        } finally {
            // A study that broke off may have met a stall or a crash.
            List<Attempt> made = ended == null ? progress.attempts() : ended.attempts();
            if (!made.isEmpty()) {
                notifier.finish(() -> reports(home, made), verdicts, console()::note);
            }
        }
    }

    private static List<RunReport> reports(Home home, List<Attempt> runs) {
        return home.pastRuns()
                .addAll(runs.stream()
                        .flatMap(run -> home.archives().find(run.result().id()).stream())
                        .map(Path::toString)
                        .toList())
                .reports();
    }

    private Optional<String> pooling(Home home, Plan plan, Host host) {
        return remedyForPooling()
                .flatMap(remedy -> Pooling.warning(
                                plan, home.archives(), restart ? Set.of() : Sweep.runsSoFar(plan, host, sweeps(home)))
                        .map(warning -> warning + " If a build or a setting has changed, " + remedy + "."));
    }

    private static Path sweeps(Home home) {
        return home.settings().home().resolve("sweeps");
    }

    /** A dry run fetches nothing. */
    private Installation postgres(Home home) {
        Path named = home.settings().postgresBin();
        return dryRun && named == null
                ? Installation.onThisMachine()
                        .orElseThrow(() ->
                                Failure.unreachable("PostgreSQL is not installed; the sweep will try to fetch it"))
                : Installation.find(named, home.tools());
    }
}
