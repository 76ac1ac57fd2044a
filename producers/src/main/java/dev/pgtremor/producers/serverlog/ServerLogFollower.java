package dev.pgtremor.producers.serverlog;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.ServerLog;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.producers.sampling.Ticker;
import dev.pgtremor.transport.Background;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.scheduler.Schedulers;

/**
 * Follows the server's log from the moment that it is opened. It never throws: whatever is wrong with the log is one
 * warning, and it keeps trying.
 */
public final class ServerLogFollower implements AutoCloseable {
    /** An entry without a stamp is late by this much at most. */
    private static final Duration PERIOD = Duration.ofMillis(100);
    /** A few lines may be the rest of an entry, or come from a program that the server runs. */
    private static final int STRANGE_LINES = 50;

    private final Path path;
    private final RotatingLog log;
    private final Redaction redaction;
    private final Clock clock;
    private final Clock wall;
    private final Consumer<String> warnings;
    private final Map<String, FloodLimit> limits = new LinkedHashMap<>();
    private final Queue<Ticker.Taken> found = new ConcurrentLinkedQueue<>();
    private long lastMs;
    private boolean recognised;
    private boolean warned;
    private boolean closed;

    ServerLogFollower(Path path, Redaction redaction, Clock clock, Clock wall, Consumer<String> warnings) {
        this.path = path;
        this.redaction = redaction;
        this.clock = clock;
        this.wall = wall;
        this.warnings = warnings;
        lastMs = clock.millis() - 1;
        LogNames names = LogNames.of(path);
        log = new RotatingLog(names, this::accept);
        try {
            Path current = log.start(clock.millis());
            if (current == null) {
                warn(absence(names.file()));
            } else {
                LogCheck.Result past = LogCheck.of(current);
                recognised = past.recognised();
                past.problem().ifPresent(this::warn);
            }
        } catch (IOException e) {
            unreadable(e);
        }
    }

    /**
     * Starts at the log's end.
     *
     * @param path a file of the log, or the server's data folder
     * @param queryText whether statements and values are kept
     * @param clock the run's
     */
    public static ServerLogFollower open(
            Path path, boolean queryText, Secrets secrets, Clock clock, Consumer<String> warnings) {
        return new ServerLogFollower(path, new Redaction(queryText, secrets), clock, Clock.systemUTC(), warnings);
    }

    /** Reads until it is cancelled, and emits each entry with its own time. */
    public Flux<Ticker.Taken> entries() {
        return arrivals().concatMapIterable(arrived -> take());
    }

    /** Reads until it is cancelled, and signals whenever there is something to {@link #take}. */
    public Flux<Boolean> arrivals() {
        return Flux.<Boolean>create(
                        sink -> {
                            while (!sink.isCancelled() && Background.sleep(PERIOD)) {
                                read(false);
                                if (!found.isEmpty()) {
                                    sink.next(true);
                                }
                            }
                        },
                        FluxSink.OverflowStrategy.LATEST)
                .subscribeOn(Schedulers.boundedElastic(), false);
    }

    /** The entries that have been read and not yet taken. It never waits for the file. */
    public List<Ticker.Taken> take() {
        List<Ticker.Taken> taken = new ArrayList<>();
        for (Ticker.Taken next = found.poll(); next != null; next = found.poll()) {
            taken.add(next);
        }
        return taken;
    }

    /** Reads all that the log holds by now, and counts what a flood left out, for a run that is about to end. */
    public void catchUp() {
        read(true);
    }

    @Override
    public synchronized void close() {
        closed = true;
        try {
            log.close();
        } catch (IOException e) {
            unreadable(e);
        }
    }

    synchronized void read(boolean ending) {
        if (closed) {
            return;
        }
        long nowMs = clock.millis();
        try {
            if (ending) {
                log.readAll(nowMs, wall.millis());
            } else {
                log.read(nowMs, wall.millis());
            }
        } catch (IOException e) {
            unreadable(e);
        }
        limits.values().forEach(limit -> limit.count(nowMs, ending).ifPresent(count -> emit(nowMs, count)));
        for (Tail tail : log.tails()) {
            if (!recognised && tail.parser().strangeLines() > (ending ? 0 : STRANGE_LINES)) {
                warn(LogCheck.UNKNOWN_FORM);
            }
            if (tail.skipped()) {
                warn("grew by more than " + (Tail.LARGEST_BACKLOG >> 20) + " MB at once, which was skipped");
            }
        }
    }

    private void accept(Entry entry) {
        recognised = true;
        if (Classifier.isForeign(entry)) {
            warn(LogCheck.FOREIGN);
        }
        Classifier.kind(entry).ifPresent(kind -> {
            // A flood of errors must not hide a crash.
            FloodLimit limit =
                    limits.computeIfAbsent(kind + entry.severity(), key -> new FloodLimit(kind, entry.severity()));
            if (limit.admits(entry.reading().nowMs())) {
                emit(entry.reading().timeOf(entry.stamp()), redaction.apply(kind, entry));
            }
        });
    }

    /** No two get the same millisecond, for InfluxDB would keep only one of them. */
    private void emit(long timeMs, ServerLog entry) {
        lastMs = Math.max(lastMs + 1, timeMs);
        found.add(new Ticker.Taken(lastMs, Event.SERVER_LOG, List.of(entry)));
    }

    private static String absence(Path file) {
        if (Files.isDirectory(file)) {
            return "is a folder with no current_logfiles that can be read; name the log file itself";
        }
        return Files.exists(file) ? "is not a regular file" : "does not exist; it will be read if it appears";
    }

    private void unreadable(IOException cause) {
        warn("cannot be read (" + Failure.reason(cause) + ")");
    }

    private void warn(String problem) {
        if (!warned) {
            warnings.accept(Figures.printable("the server's log " + path + " " + problem + ". The run goes on."));
        }
        warned = true;
    }
}
