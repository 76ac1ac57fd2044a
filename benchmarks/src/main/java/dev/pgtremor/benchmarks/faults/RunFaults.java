package dev.pgtremor.benchmarks.faults;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.programs.Programs;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;

/** The faults that befall a run itself, or its server. */
record RunFaults(Load load) {
    private static final int SECONDS = 12;

    void inject(Fault fault, Site site, Random random) throws IOException, SQLException {
        Lock turn = fault == Fault.POSTGRES_RESTARTED ? load.serverUp.writeLock() : load.serverUp.readLock();
        turn.lock();
        try {
            injectNow(fault, site, random);
        } finally {
            turn.unlock();
        }
    }

    private void injectNow(Fault fault, Site site, Random random) throws IOException, SQLException {
        switch (fault) {
            case RUN_KILLED -> {
                kill(load.start(site, "orphaned", SECONDS), Load.Killed.RUN_ALONE, random);
                // The next command completes the archive.
                site.run("runs");
            }
            case RUN_AND_BENCHMARK_KILLED ->
                kill(load.start(site, "killed", 60), Load.Killed.RUN_AND_BENCHMARK, random);
            case POSTGRES_RESTARTED -> restartPostgres();
            case DISK_FULL -> fillDisk(load.start(site, "full", SECONDS));
            case CLOCK_STEPPED -> {
                AtomicLong stepS = new AtomicLong();
                InstantSource stepping = () -> Instant.now().plusSeconds(stepS.get());
                Load.Run run = load.start(site, stepping.withZone(ZoneOffset.UTC), SECONDS);
                run.awaitLines(3);
                stepS.set(random.nextBoolean() ? 7200 : -7200);
                run.awaitEnd();
            }
            default -> throw new IllegalArgumentException(fault.label());
        }
    }

    private static void kill(Load.Run run, Load.Killed which, Random random) {
        run.awaitLines(2 + random.nextInt(6));
        ProcessHandle process = requireNonNull(run.process).toHandle();
        List<ProcessHandle> benchmark = process.descendants().toList();
        run.killed = which;
        process.destroyForcibly();
        if (which == Load.Killed.RUN_AND_BENCHMARK) {
            benchmark.forEach(ProcessHandle::destroyForcibly);
        }
        run.awaitEnd();
    }

    /** A limit on the size of its files makes its writes fail as a full disk does, and needs no root. */
    private static void fillDisk(Load.Run run) {
        String pid = String.valueOf(requireNonNull(run.process).pid());
        run.awaitLines(2);
        Programs.run(new ProcessBuilder("prlimit", "--pid", pid, "--fsize=1:")).orFail("limit a run's files");
        run.awaitLines(7);
        Programs.run(new ProcessBuilder("prlimit", "--pid", pid, "--fsize=unlimited:"))
                .orFail("lift the limit");
        run.awaitEnd();
        FaultRun.require(run.printed().contains("WARNING: cannot write the archive"), "a full disk is warned of");
    }

    /** When one of its processes is killed, the server ends every session, and starts again with recovery. */
    private void restartPostgres() throws SQLException {
        try (Connection connection = load.connect();
                Statement statement = connection.createStatement();
                ResultSet backend = statement.executeQuery("select pg_backend_pid()")) {
            backend.next();
            ProcessHandle.of(backend.getLong(1)).orElseThrow().destroyForcibly();
        }
        Site.pause(Duration.ofSeconds(1));
        Site.await("PostgreSQL is back", () -> {
            try (Connection connection = load.connect()) {
                return connection.isValid(5);
            } catch (SQLException recovering) {
                return false;
            }
        });
    }
}
