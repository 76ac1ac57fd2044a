package dev.pgtremor.sweep.turns;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.pgbench.PgbenchInTurns;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.programs.Programs;
import dev.pgtremor.sweep.plan.Cpus;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** One pgbench on one CPU, in a process group of its own, which runs until it is told to end and logs each transaction. */
public final class Client {
    /** pgbench needs some limit. The switch ends it long before. */
    private static final Duration LONGEST = Duration.ofDays(30);

    private static final String LOG = "transactions";

    private final Process process;
    private final Switch signals;
    private final PgbenchInTurns.Share share;
    private final Path folder;

    /** Starts it. {@code words} are those of the whole side, and the folder is for its logs and its output. */
    public Client(
            List<String> words,
            Map<String, String> environment,
            PgbenchInTurns.Share share,
            Cpus cpu,
            Path folder,
            Switch signals) {
        this.signals = signals;
        this.share = share;
        this.folder = Folders.createPrivate(folder);
        List<String> all = new ArrayList<>(words);
        all.addAll(share.arguments(LONGEST, folder.resolve(LOG)));
        ProcessBuilder command = new ProcessBuilder(Programs.inOwnSession(Pinning.command(cpu, all)))
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(output().toFile());
        command.environment().clear();
        command.environment().putAll(environment);
        try {
            process = command.start();
        } catch (IOException e) {
            throw Failure.unreachable("cannot run pgbench: " + Failure.reason(e), e);
        }
        signals.adopt(group());
    }

    /** That of its wrapper, if it has one. */
    public long pid() {
        return process.pid();
    }

    public boolean alive() {
        return process.isAlive();
    }

    public boolean endsWithin(Duration time) {
        return !process.onExit()
                .completeOnTimeout(process, time.toMillis(), TimeUnit.MILLISECONDS)
                .join()
                .isAlive();
    }

    /** Whether all its threads have begun. */
    public boolean started() {
        return logs().size() >= share.threads();
    }

    public List<Path> logs() {
        return Folders.list(folder).stream()
                .filter(file -> file.getFileName().toString().startsWith(LOG))
                .toList();
    }

    public Path output() {
        return folder.resolve("output");
    }

    long group() {
        return -process.pid();
    }

    /** Whether pgbench itself is running, and neither stopped nor over. */
    boolean running() {
        try {
            Optional<Long> pgbench = pgbench();
            return pgbench.isPresent()
                    && !Files.readString(Path.of("/proc/" + pgbench.get() + "/stat"))
                            .matches("(?s).*\\) [TtZX] [^)]*");
        } catch (IOException over) {
            return false;
        }
    }

    /**
     * Lets it finish its transactions, print its summary and close its logs. SIGALRM is how pgbench's own -T does that. It goes
     * to pgbench alone, because it would kill a wrapper.
     */
    void askToEnd() {
        if (alive()) {
            signals.signal("ALRM", pgbench().stream().toList());
            signals.change(List.of(), List.of(group()));
        }
    }

    /** Returns its exit status. It is killed if it takes longer than this. */
    int awaitEnd(Duration patience) {
        if (!endsWithin(started() ? patience : Duration.ZERO)) {
            signals.signal("KILL", List.of(group()));
        }
        int status = process.onExit().join().exitValue();
        signals.forget(group());
        return status;
    }

    /** Its pid is in the names of its logs. */
    private Optional<Long> pgbench() {
        return logs().stream()
                .findFirst()
                .map(log -> Long.valueOf(log.getFileName().toString().split("\\.", -1)[1]));
    }
}
