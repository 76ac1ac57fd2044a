package dev.pgtremor.benchmarks.causes;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.live.Benchmark;
import dev.pgtremor.producers.live.Recorder;
import dev.pgtremor.producers.live.RunOptions;
import dev.pgtremor.producers.live.Terminal;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.ToolCache;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Injects each kind of fault and each pair into real runs, keeps the archives with the truth, and scores their causes. */
public final class CauseAccuracy {
    /** The detectors are armed after eight intervals. */
    private static final long FIRST_FAULT_MS = 9000;
    /** The least calm between two faults. Up to a second more is drawn at random. */
    private static final long CALM_MS = 3300;

    private static final List<List<String>> WORKLOADS =
            List.of(List.of("-S", "-j", "2"), List.of("-M", "prepared", "-j", "2"), List.of("-R", "500"));

    private static final List<List<Fault>> ALL = Stream.concat(
                    Stream.of(Fault.values()).map(List::of), Fault.PAIRS.stream())
            .toList();
    /** Those that have a blocker to be named, twice over. */
    private static final List<List<Fault>> LOCKS = Stream.concat(ALL.stream(), ALL.stream())
            .filter(faults -> faults.contains(Fault.LOCK) || faults.contains(Fault.ROW_LOCK))
            .toList();

    private final List<List<Fault>> cases;
    private final Random random;
    private final Path home;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private CauseAccuracy(List<List<Fault>> cases, long seed, Path home) {
        this.cases = cases;
        random = new Random(seed);
        this.home = home;
    }

    /** Takes {@code [locks] [SEED [TIMES [INSTALLATION...]]]}, or {@code score FOLDER}. */
    public static void measure(List<String> arguments) throws Exception {
        if (arguments.size() == 2 && arguments.get(0).equals("score")) {
            CauseScore.print(Path.of(arguments.get(1)));
        } else if (arguments.indexOf("locks") == 0) {
            measure(LOCKS, arguments.subList(1, arguments.size()));
        } else {
            measure(ALL, arguments);
        }
    }

    private static void measure(List<List<Fault>> cases, List<String> arguments) throws Exception {
        long seed = arguments.isEmpty() ? 1 : Long.parseLong(arguments.get(0));
        int times = arguments.size() < 2 ? 6 : Integer.parseInt(arguments.get(1));
        if (times < 2) {
            throw Failure.badInput("TIMES must be at least 2, since the first run does not write");
        }
        Path home = Path.of("benchmarks/target/causes-" + seed).toAbsolutePath();
        Folders.remove(home);
        List<Installation> installations = arguments.size() < 3
                ? List.of(Installation.find(null, new ToolCache(home.resolve("tools"), System.err::println)))
                : arguments.stream()
                        .skip(2)
                        .map(folder -> Installation.in(Path.of(folder))
                                .orElseThrow(() -> Failure.badInput(folder + " holds no PostgreSQL")))
                        .toList();
        new CauseAccuracy(cases, seed, home).record(times, installations);
        CauseScore.print(home);
        System.out.println("`benchmarks/run causes score " + home + "` scores these runs again");
    }

    /** There are as many runs as times, and they take the workloads and the installations in turn. */
    private void record(int times, List<Installation> installations) throws Exception {
        List<List<List<Fault>>> plans = plan(times);
        try (CpuLimit cpuLimit = new CpuLimit()) {
            for (int i = 0; i < Math.min(times, installations.size()); i++) {
                try (Target target = new Target(installations.get(i), cpuLimit)) {
                    for (int run = i; run < times; run += installations.size()) {
                        record(target, WORKLOADS.get(run % WORKLOADS.size()), plans.get(run));
                    }
                }
            }
        } finally {
            threads.shutdownNow();
        }
    }

    /** Each run gets each fault once, but one that only reads passes those that could not hurt it on to the next. */
    private List<List<List<Fault>>> plan(int times) {
        List<List<List<Fault>>> plans = IntStream.range(0, times)
                .<List<List<Fault>>>mapToObj(run -> new ArrayList<>())
                .toList();
        for (int run = 0; run < times; run++) {
            for (List<Fault> faults : cases) {
                boolean harmless =
                        run % WORKLOADS.size() == 0 && faults.stream().anyMatch(fault -> fault.needsWrites);
                plans.get(!harmless ? run : run + 1 < times ? run + 1 : run - 1).add(faults);
            }
        }
        plans.forEach(plan -> Collections.shuffle(plan, random));
        return plans;
    }

    private void record(Target target, List<String> workload, List<List<Fault>> plan) throws Exception {
        target.sql("checkpoint");
        // What the injected checkpoint will have to write.
        target.sql("update ballast set n = n where n <= " + Target.BALLAST_PAGES / 2 + " + "
                + random.nextInt(Target.BALLAST_PAGES / 2));
        List<String> command = new ArrayList<>(
                List.of(target.pgbench(), "-n", "-T", "600", "-c", String.valueOf(6 + random.nextInt(11))));
        command.addAll(workload);
        CompletableFuture<Long> zeroMs = new CompletableFuture<>();
        Future<List<Injected>> injected = threads.submit(() -> injectAll(target, plan, zeroMs.get()));
        String run = new Recorder(
                        new ArchiveStore(home),
                        Optional::empty,
                        new Terminal(OutputStream.nullOutputStream(), OutputStream.nullOutputStream()),
                        Clock.systemUTC())
                .record(
                        new Benchmark(command, target.environment()),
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
                .get(0)
                .result()
                .id();
        zeroMs.completeExceptionally(new IllegalStateException("pgbench reported no progress"));
        Injected.Truth truth =
                new Injected.Truth(target.sql("show server_version").get(0), command, injected.get());
        Files.write(CauseScore.truthOf(home, run), Codec.encode(truth));
    }

    private List<Injected> injectAll(Target target, List<List<Fault>> plan, long zeroMs) throws Exception {
        Injector injector = new Injector(target, threads);
        List<Injected> injected = new ArrayList<>();
        try {
            Thread.sleep(Math.max(0, zeroMs + FIRST_FAULT_MS - System.currentTimeMillis()));
            for (List<Fault> faults : plan) {
                Thread.sleep(random.nextInt(1000));
                injected.add(inject(injector, faults, zeroMs));
                Thread.sleep(CALM_MS);
            }
        } finally {
            injector.endTheRun();
        }
        return injected;
    }

    private Injected inject(Injector injector, List<Fault> faults, long zeroMs) throws Exception {
        long fromMs = System.currentTimeMillis();
        Fault last = faults.get(faults.size() - 1);
        long ms = last.pauses() ? 200 + random.nextInt(1000) : 1500 + random.nextInt(1300);
        Future<?> first = CompletableFuture.completedFuture(null);
        if (faults.size() > 1) {
            long leadMs = last.pauses() ? 700 + random.nextInt(700) : 0;
            double size = random.nextDouble();
            first = threads.submit(() -> injector.inject(faults.get(0), leadMs + ms + leadMs / 3, size));
            Thread.sleep(leadMs);
        }
        Injected.HeldLock lock = injector.inject(last, ms, random.nextDouble());
        first.get();
        return new Injected(faults, (fromMs - zeroMs) / 1000.0, (System.currentTimeMillis() - zeroMs) / 1000.0, lock);
    }
}
