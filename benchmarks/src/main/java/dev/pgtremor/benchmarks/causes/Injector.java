package dev.pgtremor.benchmarks.causes;

import dev.pgtremor.programs.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Does faults to one running benchmark and its server. */
final class Injector {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final String CANCELLED = "57014";
    private static final List<String> HEAVY_QUERIES = List.of(
            "select count(*) from generate_series(1, 40000) a, generate_series(1, 40000) b",
            "select count(distinct aid % 1000) from pgbench_accounts");

    /** The scheduler may give all processes of a session one share, so each loop gets a session of its own. */
    private static final List<String> BUSY_LOOP = Programs.inOwnSession(List.of("sh", "-c", "while :; do :; done"));

    private interface Task {
        void run(int number) throws Exception;
    }

    private final Target target;
    private final ExecutorService threads;
    private final List<String> client;
    private final List<String> backends;

    /** The benchmark must be the only pgbench that this process has started, and have all its connections. */
    Injector(Target target, ExecutorService threads) throws SQLException {
        this.target = target;
        this.threads = threads;
        client = ProcessHandle.current()
                .descendants()
                .filter(process -> process.info().command().orElse("").endsWith("/pgbench"))
                .map(process -> String.valueOf(process.pid()))
                .toList();
        backends = target.sql("select pid from pg_stat_activity where application_name = 'pgbench'");
    }

    /** pgbench takes this signal for the end of its time. */
    void endTheRun() {
        signal("ALRM", client);
    }

    /**
     * Returns when the fault is over, with the lock if it held one.
     *
     * @param size from 0 for the mildest of its kind to 1 for the worst
     */
    Injected.@Nullable HeldLock inject(Fault fault, long ms, double size) throws Exception {
        long endMs = System.currentTimeMillis() + ms;
        switch (fault) {
            case LOCK -> {
                return hold("lock table pgbench_accounts", ms);
            }
            case ROW_LOCK -> {
                return hold("select bid from pgbench_branches order by bid for update", ms);
            }
            case REPLICATION -> withSetting("synchronous_standby_names", "absent", ms);
            case PLAN -> withSetting("random_page_cost", "1000000", ms);
            case CLIENT -> stop(client, ms);
            case FREEZE -> stop(backends, ms);
            case CPU ->
                together(between(3 * CORES, 10 * CORES, size), i -> until(endMs, BUSY_LOOP.toArray(String[]::new)));
            case QUERY ->
                together(
                        between(4 * CORES, 10 * CORES, size),
                        i -> repeat("report", HEAVY_QUERIES.get((int) (ms % HEAVY_QUERIES.size())), endMs));
            case CONNECTIONS -> {
                String clients = String.valueOf(between(8 * CORES, 16 * CORES, size));
                until(endMs, target.pgbench(), "-n", "-S", "-C", "-c", clients, "-j", clients, "-T", "60");
            }
            case IO -> together(2, i -> write(target.scratchFile("flood" + i), between(64, 512, size), endMs));
            case CHECKPOINT -> target.sql("checkpoint");
            case VACUUM ->
                together(
                        between(Target.VACUUMED_TABLES / 2, Target.VACUUMED_TABLES, size),
                        i -> repeat("maintenance", "vacuum (freeze, disable_page_skipping) side" + i, endMs));
            case THROTTLING -> {
                target.cpuLimit.limit(0.3 - 0.2 * size);
                Thread.sleep(ms);
                target.cpuLimit.lift();
            }
        }
        return null;
    }

    private Injected.HeldLock hold(String statement, long ms) throws SQLException, InterruptedException {
        try (Connection connection = target.connect("migration")) {
            long pid = Long.parseLong(
                    Target.sql(connection, "select pg_backend_pid()").get(0));
            Target.sql(connection, "begin; " + statement);
            Thread.sleep(ms);
            Target.sql(connection, "commit");
            return new Injected.HeldLock(pid, ms);
        }
    }

    private void withSetting(String name, String value, long ms) throws SQLException, InterruptedException {
        try (Connection connection = target.connect("admin")) {
            Target.sql(connection, "alter system set " + name + " = '" + value + "'");
            Target.sql(connection, "select pg_reload_conf()");
            Thread.sleep(ms);
            Target.sql(connection, "alter system reset " + name);
            Target.sql(connection, "select pg_reload_conf()");
        }
    }

    private void repeat(String application, String statement, long endMs) throws SQLException {
        try (Connection connection = target.connect(application)) {
            for (long leftMs; (leftMs = endMs - System.currentTimeMillis()) > 0; ) {
                Target.sql(connection, "set statement_timeout = " + Math.max(50, leftMs));
                Target.sql(connection, statement);
            }
        } catch (SQLException e) {
            if (!CANCELLED.equals(e.getSQLState())) {
                throw e;
            }
        }
    }

    private void write(Path file, int megabytes, long endMs) throws IOException, InterruptedException {
        until(endMs, "dd", "if=/dev/zero", "of=" + file, "bs=1M", "count=" + megabytes, "conv=fsync");
        Files.deleteIfExists(file);
    }

    /** Runs a program, again and again if it ends early. */
    private void until(long endMs, String... words) throws IOException, InterruptedException {
        while (System.currentTimeMillis() < endMs) {
            Process process = target.program(words)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                if (process.waitFor(endMs - System.currentTimeMillis(), TimeUnit.MILLISECONDS)
                        && process.exitValue() != 0) {
                    throw new IOException(String.join(" ", words) + " failed");
                }
            } finally {
                process.destroyForcibly().waitFor();
            }
        }
    }

    private void together(int count, Task task) throws Exception {
        List<Callable<Boolean>> tasks = IntStream.range(0, count)
                .<Callable<Boolean>>mapToObj(i -> () -> {
                    task.run(i);
                    return true;
                })
                .toList();
        for (Future<Boolean> done : threads.invokeAll(tasks)) {
            done.get();
        }
    }

    private static void stop(List<String> pids, long ms) throws InterruptedException {
        try {
            signal("STOP", pids);
            Thread.sleep(ms);
        } finally {
            signal("CONT", pids);
        }
    }

    private static void signal(String name, List<String> pids) {
        List<String> words = new ArrayList<>(List.of("/bin/sh", "-c", "kill -s \"$0\" \"$@\"", name));
        words.addAll(pids);
        Programs.run(new ProcessBuilder(words)).orFail("send " + name);
    }

    private static int between(int least, int most, double size) {
        return least + (int) (size * (most - least + 1));
    }
}
