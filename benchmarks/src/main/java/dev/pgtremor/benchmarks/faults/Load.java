package dev.pgtremor.benchmarks.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.producers.live.Benchmark;
import dev.pgtremor.producers.live.Recorder;
import dev.pgtremor.producers.live.RunOptions;
import dev.pgtremor.producers.live.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Real pgbench runs on one server, each under a variant, and table locks that give them something to find. */
final class Load {
    /** Light, so that the cores are left to two pipelines. */
    private static final List<String> PGBENCH = List.of("-n", "-S", "-c", "2", "-R", "200", "-P", "1", "-T");

    private static final Pattern PROGRESS = Pattern.compile("progress: \\S+ s, (\\S+) tps");

    final ThrowawayServer server;

    /** A fault that needs its run to go on shares this, and a restart of the server has it alone. */
    final ReadWriteLock serverUp = new ReentrantReadWriteLock(true);

    private final List<Run> runs = new CopyOnWriteArrayList<>();
    private final AtomicInteger numbers = new AtomicInteger();

    Load(ThrowawayServer server) {
        this.server = server;
    }

    /** Which processes of a run a fault killed. */
    enum Killed {
        NONE,
        RUN_ALONE,
        RUN_AND_BENCHMARK
    }

    /** One run, as it looks from outside. Its number, which its command holds, ties it to its archive. */
    static final class Run {
        final Site site;
        final int number;
        final ByteArrayOutputStream output = new ByteArrayOutputStream();
        final CompletableFuture<Integer> exitStatus = new CompletableFuture<>();

        /** Null for a run inside this JVM. */
        @Nullable
        Process process;

        volatile Killed killed = Killed.NONE;
        final AtomicBoolean audited = new AtomicBoolean();

        Run(Site site, int number) {
            this.site = site;
            this.number = number;
        }

        String printed() {
            return output.toString(UTF_8);
        }

        List<Double> printedTps() {
            return PROGRESS.matcher(printed())
                    .results()
                    .map(line -> Double.valueOf(line.group(1)))
                    .toList();
        }

        Path archive() {
            return new ArchiveStore(site.home)
                    .archives().stream()
                            .filter(file -> firstLine(file).contains('"' + mark(this) + '"'))
                            .findFirst()
                            .orElseThrow(() -> Failure.unreachable("run " + number + " has no archive: " + printed()));
        }

        String id() {
            return ArchiveStore.nameOf(archive());
        }

        void awaitLines(int count) {
            Site.await("run " + number + " reports", () -> printedTps().size() >= count || exitStatus.isDone());
        }

        void awaitEnd() {
            Site.await("run " + number + " ends", exitStatus::isDone);
        }
    }

    List<Run> runs(Site site) {
        return runs.stream().filter(run -> run.site.equals(site)).toList();
    }

    /** Whether a run of this site is reporting now. */
    boolean going(Site site) {
        return runs(site).stream()
                .anyMatch(run -> !run.exitStatus.isDone() && !run.printedTps().isEmpty());
    }

    Run start(Site site, String variant, int seconds) throws IOException {
        Run run = new Run(site, numbers.incrementAndGet());
        return launch(run, List.of("--variant", variant), words(run, seconds));
    }

    /** Starts to record made-up output with a spike near its end. That gives a finding and its alerts without any waiting. */
    Run startMadeUp(Site site, String variant, int intervals, double intervalSeconds) throws IOException {
        Run run = new Run(site, numbers.incrementAndGet());
        Random random = new Random(run.number);
        StringBuilder text = new StringBuilder();
        for (int i = 1; i <= intervals; i++) {
            boolean paused = i == intervals - 10;
            text.append(String.format(
                    Locale.ROOT,
                    "progress: %.2f s, %d.0 tps, lat %s\n",
                    i * intervalSeconds,
                    (paused ? 2000 : 4000) + random.nextInt(50),
                    paused ? "2.000 ms stddev 22.000" : "1.000 ms stddev 0.200"));
        }
        text.append("tps = 4000.0 (without initial connection time)\n");
        Path log = Files.writeString(site.home.resolve("made-up-" + run.number + ".log"), text);
        return launch(
                run,
                List.of("--variant", variant, "--sample", "off"),
                List.of("env", mark(run), "cat", log.toString()));
    }

    /** Inside this JVM, since only there can it be given a clock. */
    Run start(Site site, Clock clock, int seconds) {
        Run run = new Run(site, numbers.incrementAndGet());
        Recorder recorder =
                new Recorder(new ArchiveStore(site.home), site::pipeline, new Terminal(run.output, run.output), clock);
        RunOptions options = new RunOptions(
                new Labels(site.name, "stepped", null, false, Parameters.NONE),
                null,
                Duration.ofSeconds(1),
                RunStart.DEFAULT_PAUSE_FLOOR_MS);
        follow(
                run,
                () -> requireNonNullElse(
                        recorder.record(
                                        new Benchmark(words(run, seconds), server.environment()),
                                        options,
                                        new Recorder.Observer() {})
                                .end()
                                .exitStatus(),
                        -1));
        return run;
    }

    /** The word in a run's recorded command that names it. A variable, so that it splits no series. */
    static String mark(Run run) {
        return "RUN_NUMBER=" + run.number;
    }

    void lock() {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute("begin; lock table pgbench_accounts; select pg_sleep(1.2); commit");
        } catch (SQLException restarting) {
            // The next one will do.
        }
    }

    Connection connect() throws SQLException {
        return Database.of(Map.of(), server.environment()).connect("faults");
    }

    private List<String> words(Run run, int seconds) {
        return Stream.of(List.of("env", mark(run), server.pgbench()), PGBENCH, List.of(String.valueOf(seconds)))
                .flatMap(List::stream)
                .toList();
    }

    private Run launch(Run run, List<String> options, List<String> benchmark) throws IOException {
        ProcessBuilder command = run.site.command("run", "--experiment", run.site.name);
        Stream.of(options, List.of("--"), benchmark).forEach(command.command()::addAll);
        server.environment().forEach((name, value) -> {
            if (!name.startsWith("PGTREMOR")) {
                command.environment().put(name, value);
            }
        });
        // Java closes a process's pipe when the process dies, but the output of a killed run must go on arriving.
        List<Process> pipeline =
                ProcessBuilder.startPipeline(List.of(command.redirectErrorStream(true), new ProcessBuilder("cat")));
        run.process = pipeline.get(0);
        follow(run, () -> {
            pipeline.get(1).getInputStream().transferTo(run.output);
            return pipeline.get(0).waitFor();
        });
        return run;
    }

    private static String firstLine(Path file) {
        try (Stream<String> lines = Files.lines(file)) {
            return lines.findFirst().orElse("");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void follow(Run run, Callable<Integer> toItsEnd) {
        runs.add(run);
        new Thread(() -> {
                    try {
                        run.exitStatus.complete(toItsEnd.call());
                    } catch (Exception e) {
                        run.exitStatus.completeExceptionally(e);
                    }
                })
                .start();
    }
}
