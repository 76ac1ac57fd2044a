package dev.pgtremor.cli;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.live.Benchmark;
import dev.pgtremor.producers.live.Recorder;
import dev.pgtremor.producers.live.RunOptions;
import dev.pgtremor.producers.live.Terminal;
import dev.pgtremor.producers.pgbench.PgbenchCommand;
import java.io.IOException;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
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
            "  pgbench -P 1 -T 60 2>&1 | pgtremor run -"
        })
final class RunCommand implements Callable<Integer> {
    private static final Map<String, Integer> SIGNAL_STATUS = Map.of("HUP", 129, "INT", 130, "TERM", 143);

    @Mixin
    private LabelOptions labels;

    @Mixin
    private Gate gate;

    @Mixin
    private Print print;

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
        Home home = Home.load();
        RunOptions options = new RunOptions(
                labels.labels(),
                database,
                home.settings().samplePeriod(sample),
                home.settings().pauseFloorMs(pauseFloor));
        Benchmark benchmark = new Benchmark(piped ? List.of() : words, callersEnvironment());
        benchmark.requireProgram();
        gate.prepare(home);
        Signals.onStop(name -> {
            signal = name;
            benchmark.interrupt(name);
        });
        int status = benchmark.pgbench().map(PgbenchCommand::isBenchmark).orElse(true)
                ? watch(home.created(), benchmark, options)
                : benchmark.runUnwatched();
        if (signal.equals("INT") && status == SIGNAL_STATUS.getOrDefault("INT", 0)) {
            Signals.dieOfCtrlC();
        }
        return status;
    }

    private int watch(Home home, Benchmark benchmark, RunOptions options) {
        home.settings().remoteKafka(); // a wrong address is to be named now, and not in mid-run
        Terminal terminal = Terminal.standard();
        Recorder.Outcome outcome = new Recorder(home.archives(), home::pipeline, terminal, Clock.systemUTC())
                .record(benchmark, options, new Announcer(terminal::note));
        outcome.reports().forEach(report -> RunText.summary(report).forEach(terminal::note));
        print.result(RunsDocument.of(outcome.reports(), Set.of(), List.of(), List.of()), () -> "");
        Integer own = outcome.end().exitStatus();
        if (own == null
                && !outcome.end().interrupted()
                && outcome.reports().get(0).result().tool() == null) {
            throw Failure.badInput(
                    "standard input held no output of pgbench or sysbench. pgbench prints its progress on standard error, so use: pgbench -P 1 ... 2>&1 | pgtremor run -");
        }
        int status = own != null ? own : SIGNAL_STATUS.getOrDefault(signal, ExitStatus.DONE);
        return status == ExitStatus.DONE && gate.shut(home, outcome.reports(), terminal::note)
                ? ExitStatus.MATCHED
                : status;
    }

    /** Undoes the launcher's change of locale. */
    private static Map<String, String> callersEnvironment() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        String lcAll = System.getProperty("pgtremor.callerLcAll");
        if (lcAll != null) {
            environment.compute("LC_ALL", (name, ours) -> lcAll.isEmpty() ? null : lcAll);
        }
        return environment;
    }
}
