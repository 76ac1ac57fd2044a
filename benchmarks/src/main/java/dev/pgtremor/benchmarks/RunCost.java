package dev.pgtremor.benchmarks;

import dev.pgtremor.postgres.Installation;
import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.programs.ToolCache;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What run and the local stack take from the machine during pgbench -S, with the samplers on. Needs Linux. */
final class RunCost {
    private static final Duration WARM_UP = Duration.ofSeconds(60);
    private static final Duration MEASURED = Duration.ofSeconds(60);

    private final Path home;

    private RunCost(Path home) {
        this.home = home;
    }

    static void measure() throws IOException, InterruptedException {
        Path home = Files.createTempDirectory("pgtremor-cost-");
        RunCost cost = new RunCost(home);
        Installation postgres = Installation.find(null, new ToolCache(home.resolve("tools"), System.err::println));
        try (ThrowawayServer server = ThrowawayServer.start(postgres, List.of())) {
            server.initialise(10);
            cost.during(server);
        } finally {
            Programs.run(cost.pgtremor("down"));
            Folders.remove(home);
        }
    }

    private void during(ThrowawayServer server) throws IOException, InterruptedException {
        Programs.run(pgtremor("--version")).orFail("build");
        long began = System.nanoTime();
        String ready = Programs.run(pgtremor("up", "--detach")).orFail("start the stack");
        print("up --detach   %.1f s", (System.nanoTime() - began) / 1e9);
        ProcessHandle stack = ProcessHandle.of(Long.parseLong(ready.replaceAll("(?s).*pid (\\d+).*", "$1")))
                .orElseThrow();
        ProcessBuilder command = pgtremor(
                "run",
                "--",
                server.pgbench(),
                "-S",
                "-c",
                "4",
                "-T",
                String.valueOf(WARM_UP.plus(MEASURED).toSeconds() + 5));
        server.environment().forEach(command.environment()::putIfAbsent);
        command.environment()
                .putAll(Map.of("PGHOST", server.socketFolder().toString(), "PGPORT", String.valueOf(server.port())));
        Process run = command.redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Thread.sleep(WARM_UP.toMillis());
        List<ProcessHandle> watched = List.of(run.toHandle(), stack);
        List<Duration> before = watched.stream().map(RunCost::cpu).toList();
        long[] ticksBefore = ticks();
        Thread.sleep(MEASURED.toMillis());
        long[] ticksAfter = ticks();
        for (int i = 0; i < watched.size(); i++) {
            print(
                    "%-13s %.2f%% of a core, at most %d MB resident",
                    i == 0 ? "run" : "stack's JVM",
                    100.0 * cpu(watched.get(i)).minus(before.get(i)).toMillis() / MEASURED.toMillis(),
                    peakMegabytes(watched.get(i)));
        }
        print(
                "CPU steal     %.1f%%",
                100.0
                        * (ticksAfter[7] - ticksBefore[7])
                        / (LongStream.of(ticksAfter).sum()
                                - LongStream.of(ticksBefore).sum()));
        run.waitFor();
    }

    private ProcessBuilder pgtremor(String... arguments) {
        ProcessBuilder command = new ProcessBuilder(
                Stream.concat(Stream.of("./pgtremor"), Stream.of(arguments)).toList());
        command.environment().keySet().removeIf(name -> name.startsWith("PG"));
        command.environment().put("PGTREMOR_HOME", home.toString());
        return command;
    }

    private static Duration cpu(ProcessHandle process) {
        return process.info().totalCpuDuration().orElseThrow();
    }

    private static long peakMegabytes(ProcessHandle process) throws IOException {
        return Long.parseLong(Files.readString(Path.of("/proc/" + process.pid() + "/status"))
                        .replaceAll("(?s).*VmHWM:\\s*(\\d+).*", "$1"))
                / 1024;
    }

    private static long[] ticks() throws IOException {
        return Stream.of(Files.readAllLines(Path.of("/proc/stat")).get(0).split("\\s+"))
                .skip(1)
                .limit(8)
                .mapToLong(Long::parseLong)
                .toArray();
    }

    private static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
