package dev.pgtremor.benchmarks.faults;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.infra.Influxd;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.ToolCache;
import dev.pgtremor.sinks.influx.Influx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs pgbench through a local stack and through a cluster at once, while seeded faults befall both, and then audits
 * what arrived. The seed fixes the faults and their order in each lane, and not their timing. Needs Linux.
 */
public final class FaultRun {
    private static final int RUNS_AT_ONCE_PER_SITE = 2;

    /** Each lane spreads its faults over this much time for every fault of the whole run, if it can keep up. */
    private static final Duration PACE = Duration.ofSeconds(3);

    private final long beganNanos = System.nanoTime();
    private final Load load;
    private final Site local;
    private final @Nullable ClusterFaults cluster;
    private final ReplayFaults replays;

    /** One for each site. The local stack's is the first. */
    private final List<Auditor> auditors = new ArrayList<>();

    private final List<String> problems = new CopyOnWriteArrayList<>();
    private final List<Fault> injected = new CopyOnWriteArrayList<>();
    private volatile boolean over;

    private FaultRun(Load load, Site local, Site remote, @Nullable ClusterFaults cluster) {
        this.load = load;
        this.local = local;
        this.cluster = cluster;
        replays = new ReplayFaults(load);
        auditors.add(new Auditor(
                local, load, () -> new Influx(local.stack().orElseThrow().influxdb()), this::report));
        if (cluster != null) {
            auditors.add(new Auditor(remote, load, cluster::reader, this::report));
        }
    }

    /** Injects faults of all kinds. */
    public static boolean measure(long seed, int count) throws Exception {
        return measure(seed, count, List.of());
    }

    /**
     * Injects faults of the named kinds, or of all if none is named, and returns whether the audits found nothing. If
     * they did, the files are kept. The cluster is started only if one of the kinds needs it.
     */
    public static boolean measure(long seed, int count, List<String> kindNames) throws Exception {
        List<Fault> kinds = kindNames.isEmpty()
                ? List.of(Fault.values())
                : kindNames.stream().map(Fault::named).toList();
        int longOutages = count >= Fault.ROUNDS * Fault.values().length ? Fault.ROUNDS : 0;
        Path root = Files.createTempDirectory("pgtremor-faults-");
        ToolCache tools = new ToolCache(Path.of("target/tools").toAbsolutePath(), System.err::println);
        Path influxd = Influxd.find(
                Optional.ofNullable(System.getenv("PGTREMOR_INFLUXD"))
                        .map(Path::of)
                        .orElse(null),
                tools);
        boolean held = false;
        try (ThrowawayServer server = ThrowawayServer.start(Installation.find(null, tools), List.of());
                Site local = new Site(root, "local");
                Site remote = new Site(root, "cluster");
                AutoCloseable stack = () -> local.run("down");
                ClusterFaults cluster = kinds.stream().anyMatch(Fault::needsCluster)
                        ? new ClusterFaults(remote, root.resolve("services"), influxd, longOutages)
                        : null) {
            server.initialise(1);
            local.variables.put("PGTREMOR_INFLUXD", influxd.toAbsolutePath().toString());
            local.run("up", "--detach");
            Random random = new Random(seed);
            held = new FaultRun(new Load(server), local, remote, cluster)
                    .run(Fault.schedule(random, count, kinds), random);
        } finally {
            if (held) {
                Folders.remove(root);
            } else {
                System.err.println("the homes and logs are in " + root);
            }
        }
        return held;
    }

    static void require(boolean holds, String what) {
        if (!holds) {
            throw Failure.unreachable("it does not hold that " + what);
        }
    }

    private boolean run(List<Fault> faults, Random random) throws InterruptedException {
        List<Thread> background = new ArrayList<>();
        for (Auditor auditor : auditors) {
            Site site = auditor.site();
            for (int i = 0; i < RUNS_AT_ONCE_PER_SITE; i++) {
                background.add(repeat(
                        random,
                        own -> load.start(site, own.nextBoolean() ? "a" : "b", 45 + own.nextInt(20))
                                .awaitEnd()));
            }
        }
        background.add(repeat(random, own -> {
            Site.pause(Duration.ofMillis(8000 + own.nextInt(8000)));
            load.lock();
        }));
        List<Thread> lanes = Stream.of(Fault.Lane.values())
                .map(lane -> thread(random, own -> runLane(lane, faults, own)))
                .toList();
        for (Thread lane : lanes) {
            lane.join();
        }
        over = true;
        for (Thread thread : background) {
            thread.join();
        }
        replays.awaitConsequences();
        System.out.println("\nfaults");
        injected.stream()
                .collect(Collectors.groupingBy(fault -> fault, TreeMap::new, Collectors.counting()))
                .forEach((fault, times) -> row(fault.label(), times));
        auditors.forEach(this::auditAtTheEnd);
        System.out.println();
        problems.forEach(problem -> System.out.println("PROBLEM " + problem));
        System.out.println(Figures.count(injected.size(), "fault") + " and " + Figures.count(problems.size(), "problem")
                + ", after " + seconds() + " s");
        return problems.isEmpty();
    }

    private void runLane(Fault.Lane lane, List<Fault> all, Random random) {
        List<Fault> faults = all.stream().filter(fault -> fault.lane == lane).toList();
        for (int i = 0; i < faults.size(); i++) {
            long dueS = PACE.toSeconds() * all.size() * i / faults.size();
            Site.pause(Duration.ofSeconds(Math.max(0, dueS - seconds())).plusMillis(500 + random.nextInt(2000)));
            inject(faults.get(i), random);
        }
    }

    private void inject(Fault fault, Random random) {
        Site site = auditors.get(
                        switch (fault.lane) {
                            case LOCAL_STACK -> 0;
                            case CLUSTER, CLUSTERS_INFLUXDB -> 1;
                            case KILLED_RUNS, TROUBLED_RUNS, REPLAYS -> random.nextInt(auditors.size());
                        })
                .site();
        Site.await("a run is going", () -> load.going(site));
        long fromS = seconds();
        try {
            switch (fault.lane) {
                case LOCAL_STACK ->
                    new LocalFaults(local, load, auditors.get(0))
                            .inject(fault, Collections.frequency(injected, fault), random);
                case CLUSTER, CLUSTERS_INFLUXDB -> requireNonNull(cluster).inject(fault);
                case KILLED_RUNS, TROUBLED_RUNS -> new RunFaults(load).inject(fault, site, random);
                case REPLAYS -> replays.inject(site, random);
            }
            injected.add(fault);
            System.err.println(fromS + "-" + seconds() + " s: " + fault.label() + ", " + site.name);
        } catch (Exception e) {
            throw Failure.unreachable(fault.label() + " at " + fromS + " s: " + e, e);
        }
    }

    private void auditAtTheEnd(Auditor auditor) {
        Site site = auditor.site();
        if (site.equals(local)) {
            // A fault that went wrong may have left it down.
            site.run("up", "--detach");
        } else {
            site.run("publish");
        }
        System.out.println("\n" + site.name);
        new TreeMap<>(auditor.auditEverything().counts()).forEach(FaultRun::row);
    }

    private void report(String problem) {
        System.err.println(seconds() + " s: PROBLEM " + problem);
        problems.add(problem);
    }

    private interface Work {
        void run(Random own) throws IOException;
    }

    private Thread repeat(Random seeds, Work work) {
        return thread(seeds, own -> {
            while (!over) {
                work.run(own);
            }
        });
    }

    private Thread thread(Random seeds, Work work) {
        Random own = new Random(seeds.nextLong());
        Thread thread = new Thread(() -> {
            try {
                work.run(own);
            } catch (IOException | RuntimeException e) {
                report(String.valueOf(e.getMessage()));
            }
        });
        thread.start();
        return thread;
    }

    private long seconds() {
        return Duration.ofNanos(System.nanoTime() - beganNanos).toSeconds();
    }

    private static void row(String name, long count) {
        System.out.println(String.format(Locale.ROOT, "  %-24s %6d", name, count));
    }
}
