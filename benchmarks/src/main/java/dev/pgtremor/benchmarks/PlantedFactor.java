package dev.pgtremor.benchmarks;

import dev.pgtremor.postgres.ThrowawayServer;
import dev.pgtremor.producers.libpq.Database;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** What slows a whole run. Each is named after the cause that it should get. */
enum PlantedFactor {
    /** Another session locks a table for 100 to 300 ms, with 300 ms in between. */
    LOCK,
    /** Six to ten busy loops for each core. */
    CPU,
    /** One CHECKPOINT after another, with up to 50 ms in between. */
    CHECKPOINT,
    NONE;

    String cause() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** {@code strength} is from 0 to 1. */
    <T> T during(ThrowawayServer server, double strength, Callable<T> run) throws Exception {
        CountDownLatch over = new CountDownLatch(1);
        FutureTask<Boolean> planted = new FutureTask<>(() -> {
            switch (this) {
                case LOCK ->
                    repeat(
                            server,
                            "begin; lock table pgbench_accounts; select pg_sleep(" + (0.1 + 0.2 * strength)
                                    + "); commit",
                            300,
                            over);
                case CPU ->
                    spin(
                            (int) Math.round(
                                    (6 + 4 * strength) * Runtime.getRuntime().availableProcessors()),
                            over);
                case CHECKPOINT -> repeat(server, "checkpoint", Math.round(50 * (1 - strength)), over);
                case NONE -> {}
            }
            return true;
        });
        new Thread(planted).start();
        try {
            return run.call();
        } finally {
            over.countDown();
            planted.get();
        }
    }

    private static void repeat(ThrowawayServer server, String sql, long restMs, CountDownLatch over)
            throws SQLException, InterruptedException {
        try (Connection connection = Database.of(Map.of(), server.environment()).connect("maintenance");
                Statement statement = connection.createStatement()) {
            connection.setNetworkTimeout(Runnable::run, 0);
            do {
                statement.execute(sql);
            } while (!over.await(restMs, TimeUnit.MILLISECONDS));
        }
    }

    /** Each loop also ends by itself once this process is gone. */
    private static void spin(int count, CountDownLatch over) throws IOException, InterruptedException {
        List<Process> loops = new ArrayList<>();
        try {
            for (int i = 0; i < count; i++) {
                loops.add(new ProcessBuilder("sh", "-c", "while kill -0 $PPID; do :; done").start());
            }
            over.await();
        } finally {
            loops.forEach(Process::destroy);
        }
    }
}
