package dev.pgtremor.cli.demo;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.cli.report.Report;
import dev.pgtremor.cli.report.ReportFile;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.results.VerdictSnapshot;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.infra.StackAddress;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.producers.live.Benchmark;
import dev.pgtremor.producers.live.Recorder;
import dev.pgtremor.producers.live.RunOptions;
import dev.pgtremor.producers.live.Terminal;
import dev.pgtremor.programs.Waiting;
import dev.pgtremor.sinks.influx.Influx;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Receiver;
import dev.pgtremor.transport.Topic;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A real run with a table lock in the middle, then a small experiment and a short paired study. All that it shows has come back out of the pipeline. */
final class Demo {
    private static final String EXPERIMENT = "demo-lock";
    private static final int RUN_SECONDS = 14;
    private static final int LOCK_AFTER_SECOND = 9;
    private static final int LOCK_MS = 400;
    private static final int REPEATS = 5;
    private static final int REPEAT_SECONDS = 2;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Home home;

    private final StackAddress stack;
    private final KafkaSettings kafka;
    private final ThrowawayServer server;
    private final Installation postgres;
    private final Listener listener;

    /** Is told of each stage of the demo as it happens. */
    interface Listener {
        /** A finding has come back through Kafka and Flink. */
        void found(Finding finding);

        /** InfluxDB holds the run, with this many points in each measurement and these rows of findings. */
        void stored(String run, Map<String, Long> points, List<Map<String, Object>> findings);

        /** The verdict of a study has come back through Kafka and Flink. */
        void judged(Comparison verdict);
    }

    /** The demo's JSON: the run, its findings as InfluxDB has them, its points there by measurement, the experiment's verdict, the paired study's, and the report's file. */
    record Outcome(
            String run,
            List<Map<String, Object>> findings,
            Map<String, Long> points,
            String experiment,
            Comparison verdict,
            @Nullable Comparison versus,
            String report) {}

    Demo(Home home, StackAddress stack, ThrowawayServer server, Installation postgres, Listener listener) {
        this.postgres = postgres;
        this.home = home;
        this.stack = stack;
        this.server = server;
        this.listener = listener;
        kafka = new KafkaSettings(stack.kafka());
    }

    /** The first run's progress lines go to the terminal. */
    Outcome run(Terminal terminal) {
        Set<String> shown = ConcurrentHashMap.newKeySet();
        Disposable watching = conclusionsSince(System.currentTimeMillis())
                .ofType(Finding.class)
                .filter(finding -> finding.experiment().equals(EXPERIMENT) && shown.add(finding.id()))
                .subscribe(
                        listener::found,
                        error -> home.notes().accept("cannot follow the findings: " + Failure.reason(error)));
        try (Influx influx = new Influx(stack.influxdb())) {
            RunReport report = lockedRun(terminal);
            if (!Waiting.until(
                    PATIENCE,
                    () -> stored(influx, report)
                            && shown.size() >= report.findings().size())) {
                throw Failure.unreachable("the run did not reach InfluxDB; see 'pgtremor status'");
            }
            return finish(influx, report.result().id());
        } finally {
            watching.dispose();
        }
    }

    private RunReport lockedRun(Terminal terminal) {
        home.notes()
                .accept("running pgbench for " + RUN_SECONDS + " s; after " + LOCK_AFTER_SECOND
                        + " s its table is locked for " + LOCK_MS + " ms");
        CompletableFuture<Boolean> due = new CompletableFuture<>();
        CompletableFuture<Void> locked = due.thenRunAsync(this::holdLock);
        RunReport report = record(
                new Labels(EXPERIMENT, "locked", null, false, Parameters.NONE),
                List.of("-c", "4", "-P", "1", "-T", String.valueOf(RUN_SECONDS)),
                terminal,
                new Recorder.Observer() {
                    @Override
                    public void event(Event event) {
                        if (event.data() instanceof Interval interval && interval.toS() >= LOCK_AFTER_SECOND) {
                            due.complete(true);
                        }
                    }
                });
        locked.join();
        if (report.findings().isEmpty()) {
            throw new IllegalStateException(
                    "the lock went unnoticed in run " + report.result().id());
        }
        return report;
    }

    private Comparison experiment(String name) {
        long beganMs = System.currentTimeMillis();

        home.notes()
                .accept("prepared against simple protocol: " + REPEATS + " runs of " + REPEAT_SECONDS
                        + " s each, interleaved");
        for (int i = 0; i < 2 * REPEATS; i++) {
            // ABBA, so that a steady drift favours neither.
            String variant = (i + 1) / 2 % 2 == 0 ? "simple" : "prepared";
            Terminal silent = new Terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream());
            RunResult run = record(
                            new Labels(name, variant, null, false, Parameters.NONE),
                            List.of("-c", "2", "-M", variant, "-T", String.valueOf(REPEAT_SECONDS)),
                            silent,
                            new Recorder.Observer() {})
                    .result();
            home.notes()
                    .accept(String.format(
                            Locale.ROOT, "  %-8s %s tps", variant, Figures.rounded(requireNonNull(run.tps()))));
        }
        return verdict(name, beganMs, 2 * REPEATS);
    }

    /** Null, with the reason, on a machine that cannot pair. */
    private @Nullable Comparison versus(String name) {
        long beganMs = System.currentTimeMillis();
        try {
            return verdict(name, beganMs, new DemoVersus(home, postgres, kafka).run(name));
        } catch (Failure e) {
            home.notes().accept("the paired study is left out: " + e.getMessage());
            return null;
        }
    }

    private Comparison verdict(String name, long beganMs, int runs) {
        Comparison verdict = conclusionsSince(beganMs)
                .ofType(VerdictSnapshot.class)
                .filter(snapshot -> snapshot.experiment().equals(name))
                .map(VerdictSnapshot::comparison)
                .filter(comparison ->
                        comparison.baseline().runs() + comparison.candidate().runs() == runs)
                .next()
                .timeout(
                        PATIENCE,
                        Mono.error(Failure.unreachable("no verdict came through the pipeline; see 'pgtremor status'")))
                .blockOptional()
                .orElseThrow();
        listener.judged(verdict);
        return verdict;
    }

    private RunReport record(Labels labels, List<String> arguments, Terminal terminal, Recorder.Observer observer) {
        List<String> command = Stream.concat(Stream.of(server.pgbench(), "-n", "-S"), arguments.stream())
                .toList();
        RunReport report = new Recorder(home.archives(), () -> Optional.of(kafka), terminal, Clock.systemUTC())
                .record(
                        new Benchmark(command, server.environment()),
                        new RunOptions(labels, null, Duration.ofSeconds(1), RunStart.DEFAULT_PAUSE_FLOOR_MS),
                        observer)
                .reports()
                .get(0);
        if (report.result().status() != RunStatus.COMPLETE) {
            throw Failure.unreachable("pgbench did not finish; its words are in the archive of run "
                    + report.result().id());
        }
        return report;
    }

    private void holdLock() {
        try (Connection connection = Database.of(Map.of(), server.environment()).connect("demo");
                Statement statement = connection.createStatement()) {
            statement.execute("begin; lock table pgbench_accounts; select pg_sleep(" + LOCK_MS / 1000.0 + "); commit");
        } catch (SQLException e) {
            throw Failure.unreachable("cannot lock the table: " + Failure.reason(e), e);
        }
    }

    private static boolean stored(Influx influx, RunReport report) {
        String run = report.result().id();
        return count(influx, "progress", "tps", run) == report.result().intervals()
                && count(influx, "findings", "kind", run) == report.findings().size()
                && !influx.query("SELECT status FROM runs WHERE run = '" + run + "' AND status = 'complete'")
                        .isEmpty();
    }

    private Outcome finish(Influx influx, String run) {
        Map<String, Long> points = new LinkedHashMap<>();
        Stream.of("progress tps", "server connections", "waits active", "host runnable", "runs status", "findings kind")
                .map(pair -> pair.split(" ", 2))
                .forEach(pair -> points.put(pair[0], count(influx, pair[0], pair[1], run)));
        List<Map<String, Object>> findings = influx.query(
                "SELECT id, kind, from_s, to_s, pause_ms, message FROM findings WHERE run = '" + run + "'");
        listener.stored(run, points, findings);
        // A name of its own, or the runs of earlier demos would count too.
        String name = "demo-protocol-" + System.currentTimeMillis() / 1000;
        Comparison verdict = experiment(name);
        String paired = name.replace("protocol", "versus");
        Comparison versus = versus(paired);
        Path file = home.settings().home().resolve("demo.html");
        ReportFile.write(
                file,
                Report.ofRuns(
                        home, versus == null ? List.of(run, name) : List.of(run, name, paired), TableOptions.USUAL));
        return new Outcome(run, findings, points, name, verdict, versus, file.toString());
    }

    private static long count(Influx influx, String measurement, String field, String run) {
        return influx.query("SELECT count(" + field + ") FROM " + measurement + " WHERE run = '" + run + "'").stream()
                .mapToLong(row -> ((Number) row.getOrDefault("count", 0)).longValue())
                .sum();
    }

    private Flux<Snapshot> conclusionsSince(long timeMs) {
        return Receiver.decoded(Receiver.since(kafka, List.of(Topic.FINDINGS), timeMs), Snapshot.class);
    }
}
