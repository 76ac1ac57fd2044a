package dev.pgtremor.benchmarks.performance;

import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.producers.libpq.Database;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;

/** What watching takes from a real benchmark, on its machine and in its server. */
final class Disturbance {
    private static final Duration WARM_UP = Duration.ofSeconds(30);
    private static final Duration MEASURED = Duration.ofSeconds(30);

    private Disturbance() {}

    /** The bare chain runs at the same time as the stack, and gets as many records. */
    static void cost(Bench bench) throws Exception {
        try (ThrowawayServer server = Bench.postgres();
                Bare bare = Bare.start(bench)) {
            server.initialise(10);
            Bench.Stack stack = bench.up();
            Disposable fed = bare.forward(Flux.interval(Duration.ofSeconds(1))
                    .flatMap(second -> Flux.range(0, 4).map(i -> "idle n=" + i)));
            Process run = Bench.on(
                            server,
                            bench.pgtremor(
                                    "run",
                                    "--",
                                    server.pgbench(),
                                    "-S",
                                    "-c",
                                    "4",
                                    "-T",
                                    String.valueOf(WARM_UP.plus(MEASURED).toSeconds() + 2)))
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            Thread.sleep(WARM_UP.toMillis());
            Usage[] all = Stream.of(run.toHandle(), stack.jvm(), bare.process().toHandle())
                    .map(Usage::new)
                    .toArray(Usage[]::new);
            double[] pct = Usage.cpuPct(MEASURED, all);
            bench.row(
                    "`run` during `pgbench -S`, once warm | %.1f%% of a core, %d MB | ",
                    pct[0], all[0].peakMegabytes());
            bench.row(
                    "the local stack's JVM meanwhile | %.1f%%, %d MB | a bare chain: %.1f%%, %d MB",
                    pct[1], all[1].peakMegabytes(), pct[2], all[2].peakMegabytes());
            run.waitFor();
            fed.dispose();
        }
    }

    static void sampler(Bench bench) throws Exception {
        try (ThrowawayServer server = Bench.postgres("max_connections=2100")) {
            server.initialise(1);
            Database database = Database.of(Map.of("host", server.socketFolder().toString()), server.environment());
            List<Connection> idle = new ArrayList<>();
            for (int connections : new int[] {100, 2000}) {
                while (idle.size() < connections) {
                    idle.add(database.connect("idle"));
                }
                Process run = Bench.on(
                                server,
                                bench.pgtremor("run", "--", server.pgbench(), "-n", "-S", "-c", "4", "-T", "20"))
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
                Thread.sleep(5000);
                try (Statement statement = idle.get(0).createStatement();
                        ResultSet backend = statement.executeQuery(
                                "select max(pid) from pg_stat_activity where application_name = 'pgtremor'")) {
                    backend.next();
                    bench.row(
                            "the sampler's backend, beside %,d connections | %.2f%% of a core | ",
                            connections,
                            Usage.cpuPct(
                                    Duration.ofSeconds(14),
                                    new Usage(
                                            ProcessHandle.of(backend.getLong(1)).orElseThrow()))[0]);
                }
                run.waitFor();
            }
            for (Connection connection : idle) {
                connection.close();
            }
        }
    }
}
