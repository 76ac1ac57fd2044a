package dev.pgtremor.producers.profiling;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.Failure;
import dev.pgtremor.programs.Programs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import reactor.core.Disposable;
import reactor.core.scheduler.Schedulers;

/**
 * The processes {@code perf record | perf script}. They cannot outlive this JVM, even when that dies by {@code kill -9}:
 * a shell in front passes our commands on, and says "stop" when its pipe from us closes.
 */
final class PerfPipeline implements AutoCloseable {
    /** By itself perf hands on its samples only when its buffer is half full, and it does so after any command. */
    private static final Duration PING = Duration.ofMillis(500);

    private static final Duration TIME_TO_ATTACH = Duration.ofSeconds(30);
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(30);
    private static final Duration TIME_TO_EXIT = Duration.ofSeconds(2);
    private static final int LONGEST_COMPLAINTS = 4000;

    private final List<Process> processes;
    private final StringBuilder complaints = new StringBuilder();
    private final CompletableFuture<Boolean> sampling = new CompletableFuture<>();
    private final CompletableFuture<Void> ended;
    private final Disposable pinging;

    /** The lines of perf script are given on a thread of their own. */
    PerfPipeline(List<ProcessBuilder> recordAndScript, Consumer<String> lines) {
        List<ProcessBuilder> all = new ArrayList<>(recordAndScript);
        all.add(0, new ProcessBuilder(Programs.inOwnSession(List.of("/bin/sh", "-c", "cat; echo stop"))));
        try {
            processes = ProcessBuilder.startPipeline(all);
        } catch (IOException e) {
            throw Failure.unreachable("cannot start perf: " + Failure.reason(e), e);
        }
        ended = CompletableFuture.allOf(
                read(processes.get(1).getErrorStream(), this::fromRecord).thenRun(() -> sampling.complete(false)),
                read(processes.get(2).getErrorStream(), this::complain),
                read(processes.get(2).getInputStream(), lines));
        pinging = Schedulers.boundedElastic()
                .schedulePeriodically(() -> send("ping"), 0, PING.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** perf answers its first command once it samples. Returns false if it has ended instead. */
    boolean awaitSampling() {
        return sampling.completeOnTimeout(false, TIME_TO_ATTACH.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    boolean alive() {
        return processes.get(1).isAlive() && processes.get(2).isAlive();
    }

    /** Ends the sampling, and waits for the last line. Returns false if that did not come in time. */
    boolean stop() {
        hangUp();
        return awaitEnd(TIME_TO_FINISH);
    }

    /** What the two have printed on their standard error. */
    synchronized String complaints() {
        return complaints.toString();
    }

    @Override
    public void close() {
        hangUp();
        if (!awaitEnd(TIME_TO_EXIT)) {
            processes.forEach(Process::destroyForcibly);
        }
    }

    private boolean awaitEnd(Duration patience) {
        return ended.thenApply(done -> true)
                .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Takes a command of perf record's control channel. */
    void send(String command) {
        try {
            processes.get(0).getOutputStream().write((command + "\n").getBytes(UTF_8));
            processes.get(0).getOutputStream().flush();
        } catch (IOException perfHasEnded) {
            // Whoever takes the samples finds that out, and says so.
        }
    }

    private void hangUp() {
        pinging.dispose();
        try {
            processes.get(0).getOutputStream().close();
        } catch (IOException perfHasEnded) {
            // Then there is nobody to tell.
        }
    }

    /** An acknowledgement is followed by a NUL. */
    private void fromRecord(String line) {
        String text = line.replace("\0", "");
        if (text.equals("ack")) {
            sampling.complete(true);
        } else if (!text.isEmpty()) {
            complain(text);
        }
    }

    private synchronized void complain(String line) {
        if (complaints.length() < LONGEST_COMPLAINTS) {
            complaints.append(line).append('\n');
        }
    }

    private CompletableFuture<Void> read(InputStream stream, Consumer<String> lines) {
        return CompletableFuture.runAsync(
                () -> {
                    try (BufferedReader reader = new BufferedReader(new InputStreamReader(stream, UTF_8))) {
                        for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                            lines.accept(line);
                        }
                    } catch (IOException e) {
                        complain(Failure.reason(e));
                    }
                },
                task -> {
                    Thread thread = new Thread(task, "perf");
                    thread.setDaemon(true);
                    thread.start();
                });
    }
}
