package dev.pgtremor.producers.pgbench;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.txlog.LogMerger;
import dev.pgtremor.core.txlog.LogReader;
import dev.pgtremor.producers.tools.LiveLog;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the logs of a running pgbench -l for their percentiles. pgbench writes them in blocks, so at a low rate a
 * second's figures come late.
 */
public final class LogFollower implements LiveLog {
    private static final int MOST_WARNINGS = 3;

    private final String prefix;
    private final int threads;
    private final Supplier<Stream<ProcessHandle>> processes;
    private final Consumer<String> warnings;
    private final Set<Long> pids = new HashSet<>();
    private final List<InputStream> files = new ArrayList<>();
    private final Queue<Latencies> ready = new ConcurrentLinkedQueue<>();
    private @Nullable LogMerger merger;
    private int warned;
    private boolean over;

    LogFollower(String prefix, int threads, Supplier<Stream<ProcessHandle>> processes, Consumer<String> warnings) {
        this.prefix = prefix;
        this.threads = threads;
        this.processes = processes;
        this.warnings = warnings;
    }

    @Override
    public synchronized void poll(@Nullable Long zeroMs) {
        try {
            if (!over && merger == null) {
                processes.get().forEach(process -> pids.add(process.pid()));
                // By its first progress line, pgbench has truncated any older files of the same names.
                merger = zeroMs == null ? null : open(zeroMs, false);
            }
            if (!over && merger != null) {
                merger.advance();
            }
        } catch (IOException | RuntimeException e) {
            giveUp(e);
        }
    }

    @Override
    public synchronized void finish(@Nullable Long zeroMs) {
        try {
            if (!over) {
                processes.get().forEach(process -> pids.add(process.pid()));
                LogMerger all = merger != null ? merger : open(requireNonNullElse(zeroMs, 0L), true);
                if (all == null) {
                    warnings.accept(
                            "no log " + Figures.printable(prefix) + ".PID was found, so the run has no percentiles");
                } else {
                    all.finish();
                }
            }
            for (InputStream file : files) {
                file.close();
            }
        } catch (IOException | RuntimeException e) {
            giveUp(e);
        }
        over = true;
    }

    @Override
    public void take(Consumer<Latencies> action) {
        for (Latencies next = ready.poll(); next != null; next = ready.poll()) {
            action.accept(next);
        }
    }

    private @Nullable LogMerger open(long zeroMs, boolean ended) throws IOException {
        List<String> names = pids.stream()
                .map(pid -> prefix + "." + pid)
                .filter(name -> new File(name).isFile())
                .limit(1)
                .flatMap(first ->
                        IntStream.range(0, threads).mapToObj(thread -> thread == 0 ? first : first + "." + thread))
                .filter(name -> new File(name).isFile())
                .toList();
        if (names.isEmpty() || (names.size() < threads && !ended)) {
            return null;
        }
        List<LogReader> readers = new ArrayList<>();
        for (String name : names) {
            InputStream file = new FileInputStream(name);
            files.add(file);
            readers.add(new LogReader(file, (line, message) -> {
                if (warned++ < MOST_WARNINGS) {
                    warnings.accept("warning: " + new Warning(name, line, message).describe());
                }
            }));
        }
        return new LogMerger(readers, zeroMs, payload -> {
            // The progress lines tell the rest, and sooner.
            if (payload instanceof Latencies latencies) {
                ready.add(latencies);
            }
        });
    }

    private void giveUp(Exception cause) {
        over = true;
        warnings.accept(
                "cannot follow pgbench's log (" + Failure.reason(cause) + "); the run goes on without percentiles");
    }
}
