package dev.pgtremor.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.producers.live.Benchmark;
import dev.pgtremor.producers.live.Recorder;
import dev.pgtremor.producers.live.RunOptions;
import dev.pgtremor.producers.live.Terminal;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.ToolCache;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Injects 40 faults at random times into eight real runs, half of them beside a wandering load, and scores the findings. */
final class DetectionAccuracy {
    private static final List<String> WORKLOADS =
            List.of("-S -M prepared -c 8 -j 2", "-N -c 6", "-c 16 -j 2", "-c 8 -R 400");
    private static final int FAULTS_IN_A_RUN = 5;
    /** Each fault begins in the first two seconds of a slot of its own, so the first lies among the run's first intervals. */
    private static final int SLOT_S = 8;

    private static final int FIRST_SLOT_S = 2;
    private static final Set<Finding.Kind> EPISODES =
            Set.of(Finding.Kind.SPIKE, Finding.Kind.STALL, Finding.Kind.SHIFT);

    private enum Fault {
        SHORT_LOCK(0.1, 0.25),
        LOCK(0.3, 2.5),
        FREEZE(0.15, 2),
        CPU(2, 3.5);

        private final double shortestS;
        private final double longestS;

        Fault(double shortestS, double longestS) {
            this.shortestS = shortestS;
            this.longestS = longestS;
        }
    }

    private record Injected(Fault fault, double fromS, double toS) {
        /** An interval begins up to a second before what happens in it, and a pause is booked when it ends. */
        boolean isToldBy(Finding finding) {
            double beganS = requireNonNull(finding.fromS());
            return beganS >= fromS - 1.5 && beganS <= toS + 2;
        }
    }

    private final ThrowawayServer server;
    private final ArchiveStore archives;
    private final Random random;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private int found;
    private int missed;
    private int falseAlarms;

    private DetectionAccuracy(ThrowawayServer server, ArchiveStore archives, long seed) {
        this.server = server;
        this.archives = archives;
        random = new Random(seed);
    }

    static void measure(long seed) throws Exception {
        Path home = Path.of("benchmarks/target/detection").toAbsolutePath();
        Folders.remove(home);
        Installation postgres = Installation.find(null, new ToolCache(home.resolve("tools"), System.err::println));
        try (ThrowawayServer server = ThrowawayServer.start(
                postgres, List.of("shared_buffers=512MB", "max_wal_size=20GB", "checkpoint_timeout=1h"))) {
            server.initialise(10);
            DetectionAccuracy accuracy = new DetectionAccuracy(server, new ArchiveStore(home), seed);
            try {
                for (String workload : WORKLOADS) {
                    accuracy.run(workload, false);
                    accuracy.run(workload, true);
                }
            } finally {
                accuracy.threads.shutdownNow();
            }
            accuracy.print();
        }
        System.out.println("the runs are in " + home);
    }

    private void run(String workload, boolean noisy) throws Exception {
        CompletableFuture<Long> zeroMs = new CompletableFuture<>();
        Future<?> load =
                noisy ? threads.submit(new WanderingLoad(random.nextLong())) : CompletableFuture.completedFuture(null);
        Future<List<Injected>> injected = threads.submit(() -> injectAll(zeroMs.get()));
        String arguments = workload + " -n -T " + (FIRST_SLOT_S + FAULTS_IN_A_RUN * SLOT_S);
        List<String> command = Stream.concat(Stream.of(server.pgbench()), Stream.of(arguments.split(" ")))
                .toList();
        Terminal silent = new Terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream());
        RunReport report = new Recorder(archives, Optional::empty, silent, Clock.systemUTC())
                .record(
                        new Benchmark(command, server.environment()),
                        new RunOptions(Labels.NONE, null, Duration.ofSeconds(1), RunStart.DEFAULT_PAUSE_FLOOR_MS),
                        new Recorder.Observer() {
                            @Override
                            public void event(Event event) {
                                if (event.data() instanceof Interval interval) {
                                    zeroMs.complete(event.timeMs() - Math.round(interval.toS() * 1000));
                                }
                            }
                        })
                .reports()
                .get(0);
        load.cancel(true);
        System.out.println(report.result().id() + ": pgbench " + workload + (noisy ? ", beside a wandering load" : ""));
        score(injected.get(), report);
    }

    /** Every other spike, stall or shift is a false alarm, and so is a second one for the same fault. */
    private void score(List<Injected> faults, RunReport report) {
        List<Finding> spare = new ArrayList<>(report.findings());
        spare.removeIf(finding -> !EPISODES.contains(finding.kind()));
        for (Injected fault : faults) {
            Optional<Finding> hit = spare.stream().filter(fault::isToldBy).findFirst();
            hit.ifPresent(spare::remove);
            found += hit.isPresent() ? 1 : 0;
            missed += hit.isPresent() ? 0 : 1;
            System.out.printf(
                    Locale.ROOT,
                    "  %s at %.2f-%.2f s: %s%n",
                    fault.fault(),
                    fault.fromS(),
                    fault.toS(),
                    hit.map(Finding::describe).orElse("MISSED"));
        }
        falseAlarms += spare.size();
        spare.forEach(finding -> System.out.println("  FALSE ALARM: " + finding.describe()));
    }

    private List<Injected> injectAll(long zeroMs) throws Exception {
        List<Injected> injected = new ArrayList<>();
        try (Connection connection = Database.of(Map.of(), server.environment()).connect("faults");
                Statement statement = connection.createStatement()) {
            connection.setNetworkTimeout(threads, 0);
            for (int slot = 0; slot < FAULTS_IN_A_RUN; slot++) {
                Fault fault = Fault.values()[random.nextInt(Fault.values().length)];
                double lengthS = fault.shortestS + random.nextDouble() * (fault.longestS - fault.shortestS);
                long dueMs = zeroMs + (FIRST_SLOT_S + slot * SLOT_S) * 1000L + random.nextInt(2000);
                Thread.sleep(Math.max(0, dueMs - System.currentTimeMillis()));
                long fromMs = System.currentTimeMillis();
                inject(fault, String.format(Locale.ROOT, "%.3f", lengthS), statement);
                injected.add(new Injected(
                        fault, (fromMs - zeroMs) / 1000.0, (System.currentTimeMillis() - zeroMs) / 1000.0));
            }
        }
        return injected;
    }

    private void inject(Fault fault, String seconds, Statement statement) throws SQLException, InterruptedException {
        switch (fault) {
            case SHORT_LOCK, LOCK ->
                statement.execute("begin; lock table pgbench_accounts; select pg_sleep(" + seconds + "); commit");
            case FREEZE -> {
                try (ResultSet backends = statement.executeQuery(
                        "select string_agg(pid::text, ' ') from pg_stat_activity where application_name = 'pgbench'")) {
                    backends.next();
                    Programs.run(new ProcessBuilder(
                            "sh", "-c", "kill -STOP $0; sleep $1; kill -CONT $0", backends.getString(1), seconds));
                }
            }
            case CPU ->
                threads.invokeAll(IntStream.range(0, 6 * Runtime.getRuntime().availableProcessors())
                        .<Callable<Object>>mapToObj(i -> () ->
                                Programs.run(new ProcessBuilder("timeout", seconds, "sh", "-c", "while :; do :; done")))
                        .toList());
        }
    }

    private void print() {
        System.out.printf(
                Locale.ROOT,
                "found %d of %d faults, with %d false alarms: F1 %.2f%n",
                found,
                found + missed,
                falseAlarms,
                2.0 * found / (2 * found + missed + falseAlarms));
    }
}
