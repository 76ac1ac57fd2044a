package dev.pgtremor.cli.sweeps;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.command.Subcommand;
import dev.pgtremor.cli.console.ExitStatus;
import dev.pgtremor.cli.report.Report;
import dev.pgtremor.cli.report.ReportFile;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.producers.live.Recorder;
import dev.pgtremor.producers.live.Terminal;
import dev.pgtremor.producers.profiling.Perf;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.results.SweepPreview;
import dev.pgtremor.sweep.results.SweepResult;
import dev.pgtremor.sweep.running.Host;
import dev.pgtremor.sweep.running.Interruption;
import dev.pgtremor.sweep.running.Preflight;
import dev.pgtremor.sweep.running.Recording;
import dev.pgtremor.sweep.running.Sweep;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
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

    private volatile String signal = "INT";

    abstract Plan plan();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Home home = loadHome();
        Plan plan = plan();
        Duration samplePeriod = home.settings().samplePeriod(sample);
        home.settings().remoteKafka(); // a wrong address is to be named now, and not in mid-run
        if (output != null) {
            ReportFile.requireWritable(output);
        }
        Host host = new Host(environment(), () -> postgres(home));
        List<Failure> problems = Preflight.check(plan, host);
        if (dryRun) {
            List<String> warnings = problems.stream().map(Failure::getMessage).toList();
            warnings.forEach(warning -> console().note("warning: " + Figures.printable(warning)));
            SweepPreview preview = SweepPreview.of(plan, warnings);
            print(preview, () -> SweepText.of(preview, plan));
            return ExitStatus.DONE;
        }
        if (!problems.isEmpty()) {
            problems.stream().skip(1).forEach(problem -> console().note(String.valueOf(problem.getMessage())));
            throw problems.get(0);
        }
        Interruption interruption = new Interruption();
        console().onStop(name -> {
            signal = name;
            interruption.interrupt();
        });
        try {
            return run(home.created(), plan, host, samplePeriod, interruption);
        } catch (Interruption.Stopped stopped) {
            console().note("interrupted; the same command resumes the sweep");
            if (signal.equals("INT")) {
                console().dieOfCtrlC();
            }
            return ExitStatus.ofSignal(signal);
        }
    }

    private int run(Home home, Plan plan, Host host, @Nullable Duration samplePeriod, Interruption interruption) {
        SweepProgress progress = new SweepProgress(console(), plan);
        Recording recording = new Recording(
                new Recorder(home.archives(), home::pipeline, Terminal.notesOnly(progress::note), Clock.systemUTC()),
                samplePeriod,
                home.settings().pauseFloorMs(null),
                run -> home.archives()
                        .find(run)
                        .flatMap(archive -> home.pastRuns().add(archive.toString()).counting().stream()
                                .findFirst()),
                queryText,
                plan.profiling() == null ? null : Perf.find(plan.profiling().callGraph(), progress::note));
        try (Sweep sweep = new Sweep(plan, host, home.settings().home().resolve("sweeps"), recording, interruption)) {
            if (restart) {
                sweep.forget();
            }
            Sweep.Outcome outcome;
            try (progress) {
                outcome = sweep.run(progress);
            }
            Path report = output != null
                    ? output.toAbsolutePath()
                    : sweep.folder().resolve(outcome.attempts().get(0).result().id() + ".html");
            SweepResult result = SweepResult.of(
                    plan,
                    outcome,
                    () -> home.pastRuns().addExperiment(plan.experiment()).counting(),
                    report);
            print(result, () -> SweepText.of(result));
            ReportFile.write(report, Report.ofSweep(home, result));
            SweepText.notes(result).forEach(console()::note);
            sweep.forget();
            // With no baseline to judge by, success would let a broken set-up pass in CI.
            return result.regressed()
                    ? ExitStatus.MATCHED
                    : result.lacksBaseline() ? ExitStatus.UNREACHABLE : ExitStatus.DONE;
        }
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
