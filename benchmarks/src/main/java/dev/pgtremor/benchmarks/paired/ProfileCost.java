package dev.pgtremor.benchmarks.paired;

import static dev.pgtremor.benchmarks.paired.Lab.say;

import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.stats.Sample;
import dev.pgtremor.postgres.Installation;
import dev.pgtremor.postgres.ThrowawayCluster;
import dev.pgtremor.producers.profiling.Perf;
import dev.pgtremor.producers.profiling.Profiler;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.sweep.turns.Pinning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.distribution.TDistribution;

/**
 * What a flat profile costs one pgbench, for which perf is switched off and on in short turns. Two sides that take turns would
 * not show it, since a perf that samples whole CPUs slows both.
 */
final class ProfileCost {
    private static final int TRIALS = 20;
    private static final int TURNS_PER_TRIAL = 48;
    private static final int TURN_US = 40_000;

    /** perf takes a moment to obey. */
    private static final int SETTLING_US = 5_000;

    private ProfileCost() {}

    static void measure() throws IOException {
        Installation installation = Installation.onThisMachine().orElseThrow();
        List<String> pinned =
                List.of("taskset", "-c", Pinning.of(null).measured().toString());
        Path logs = Files.createTempDirectory("profile-cost");
        try (ThrowawayCluster cluster =
                new ThrowawayCluster(installation, Path.of(System.getProperty("java.io.tmpdir")))) {
            cluster.start(List.of(), pinned);
            Programs.run(pgbench(installation, cluster, pinned, "-i").directory(logs.toFile()))
                    .orFail("make the tables");
            long[] edgesUs;
            double perfS;
            try (Profiler profiler = Perf.find(Profile.CallGraph.FLAT, note -> say("  %s", note))
                    .attach(cluster.postmaster().orElseThrow())) {
                Process client = pgbench(
                                installation,
                                cluster,
                                pinned,
                                "-n -S -M prepared -c 4 -l -T " + (4 + TRIALS * TURNS_PER_TRIAL * TURN_US / 1_000_000))
                        .directory(logs.toFile())
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .start();
                LockSupport.parkNanos(Duration.ofSeconds(2).toNanos());
                perfS = -perfCpuS();
                edgesUs = takeTurns(profiler);
                perfS += perfCpuS();
                client.onExit().join();
            }
            Sample losses = losses(Folders.list(logs).get(0), edgesUs);
            double margin = new TDistribution(TRIALS - 1).inverseCumulativeProbability(0.995)
                    * Math.sqrt(losses.variance() / TRIALS);
            say(
                    "a flat profile costs %.1f%% of tps (99%% interval %.1f to %.1f, %d trials); perf's own processes take %.1f%% of a core",
                    losses.mean(),
                    losses.mean() - margin,
                    losses.mean() + margin,
                    TRIALS,
                    100 * perfS / (TRIALS * TURNS_PER_TRIAL * TURN_US / 2e6));
        } finally {
            Folders.remove(logs);
        }
    }

    /** In the order off, on, on, off. */
    private static boolean sampled(int turn) {
        return (turn + 1) / 2 % 2 == 1;
    }

    /** Returns the epoch time at which each turn began, and last the end. */
    private static long[] takeTurns(Profiler profiler) {
        Random random = new Random(1);
        long[] edgesUs = new long[TRIALS * TURNS_PER_TRIAL + 1];
        for (int turn = 0; turn < edgesUs.length; turn++) {
            edgesUs[turn] = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
            profiler.pause(!sampled(turn));
            LockSupport.parkNanos(Math.round(TURN_US * random.nextDouble(750, 1250)));
        }
        return edgesUs;
    }

    private static Sample losses(Path log, long[] edgesUs) throws IOException {
        long[] counts = new long[edgesUs.length - 1];
        try (Stream<String> lines = Files.lines(log)) {
            lines.map(line -> line.split(" ", -1)).forEach(fields -> {
                long endUs = Long.parseLong(fields[4]) * 1_000_000 + Long.parseLong(fields[5]);
                int turn = -Arrays.binarySearch(edgesUs, endUs) - 2;
                if (turn >= 0 && turn < counts.length && endUs - edgesUs[turn] > SETTLING_US) {
                    counts[turn]++;
                }
            });
        }
        return Sample.of(IntStream.range(0, TRIALS)
                .mapToDouble(
                        trial -> 100 * (1 - rate(counts, edgesUs, trial, true) / rate(counts, edgesUs, trial, false))));
    }

    private static double rate(long[] counts, long[] edgesUs, int trial, boolean sampled) {
        int[] turns = IntStream.range(trial * TURNS_PER_TRIAL, (trial + 1) * TURNS_PER_TRIAL)
                .filter(turn -> sampled(turn) == sampled)
                .toArray();
        return IntStream.of(turns).mapToDouble(turn -> (double) counts[turn]).sum()
                / IntStream.of(turns)
                        .mapToDouble(turn -> (double) (edgesUs[turn + 1] - edgesUs[turn] - SETTLING_US))
                        .sum();
    }

    private static double perfCpuS() {
        return ProcessHandle.current()
                .descendants()
                .map(ProcessHandle::info)
                .filter(info -> info.command().orElse("").matches(".*/perf[^/]*"))
                .mapToDouble(
                        info -> (double) info.totalCpuDuration().orElseThrow().toMillis() / 1000)
                .sum();
    }

    private static ProcessBuilder pgbench(
            Installation installation, ThrowawayCluster cluster, List<String> wrapper, String arguments) {
        List<String> words = new ArrayList<>(wrapper);
        words.add(installation.program("pgbench").toString());
        words.addAll(List.of(arguments.split(" ")));
        ProcessBuilder builder = new ProcessBuilder(words);
        builder.environment().putAll(cluster.environment());
        return builder;
    }
}
