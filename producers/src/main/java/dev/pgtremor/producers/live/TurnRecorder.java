package dev.pgtremor.producers.live;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Heartbeat;
import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.producers.sampling.Clients;
import dev.pgtremor.producers.sampling.HostSampler;
import dev.pgtremor.producers.sampling.Sampler;
import dev.pgtremor.producers.sampling.ServerSampler;
import dev.pgtremor.producers.sampling.Subject;
import dev.pgtremor.producers.serverlog.ServerLogFollower;
import dev.pgtremor.producers.spool.KilledRuns;
import dev.pgtremor.producers.tools.ToolCommand;
import dev.pgtremor.producers.turns.SideOutput;
import dev.pgtremor.producers.turns.SideSampling;
import dev.pgtremor.producers.turns.TurnClock;
import dev.pgtremor.producers.turns.TurnLog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Records one side of a paired block as an ordinary run, whose times are those of the side's own clock. The caller starts
 * pgbench and gives it its turns.
 *
 * <p>It is made before pgbench starts, {@link #begin} comes after the warm-up, {@link #count} when pgbench has ended, and
 * {@link #end} last.
 */
public final class TurnRecorder implements AutoCloseable {
    /** Of the side's own time, and so well within the minute after which the spike job gives a run up. */
    private static final long HEARTBEAT_MS = 5000;

    private final Recorder recorder;
    private final Benchmark benchmark;
    private final ToolCommand tool;
    private final RunOptions options;
    private final boolean sharedServer;
    private final Secrets secrets;
    private final Subject subject;
    private final List<Sampler> samplers = new ArrayList<>();
    private final Map<String, Payload> descriptions = new LinkedHashMap<>();
    private final Disposable.Composite publishers = Disposables.composite();
    private @Nullable ServerSampler server;
    private @Nullable ServerLogFollower serverLog;
    private @Nullable Begun begun;
    private @Nullable Summary summary;
    private CompletableFuture<?> following = CompletableFuture.completedFuture(null);
    private long lastEventMs;
    private volatile boolean working;

    private record Begun(LiveRun run, TurnClock clock, TurnLog log, Mono<Void> published) {}

    /**
     * Connects the samplers.
     *
     * @param benchmark the command as the user would have typed it, which is not run
     * @param clientPid empty until pgbench has started
     * @param sharedServer whether the other side uses the same server
     */
    public TurnRecorder(
            Recorder recorder,
            Benchmark benchmark,
            RunOptions options,
            Supplier<OptionalLong> clientPid,
            boolean sharedServer) {
        this.recorder = recorder;
        this.benchmark = benchmark;
        this.options = options;
        this.sharedServer = sharedServer;
        tool = benchmark.tool().orElseThrow();
        KilledRuns.complete(recorder.store, recorder.terminal::note);
        Database database = Database.of(Map.of(), benchmark.environment());
        secrets = Secrets.knowing(Stream.concat(
                                new Secrets(benchmark.words(), null).known().stream(),
                                Stream.ofNullable(database.password()))
                        .toList())
                .withEnvironment(benchmark.environment());
        int clients =
                requireNonNullElse(tool.parameters().number("clients"), 1.0).intValue();
        boolean reconnect = tool.parameters().get("reconnect") != null;
        subject = Subject.command(
                clientPid, database.application().orElse(tool.tool()), reconnect ? 0 : clients, options.queryText());
        if (options.samplePeriod() != null) {
            server = new ServerSampler(
                    database, new Clients(clients, reconnect, database, () -> working), subject, recorder::warnOnce);
            samplers.addAll(List.of(server, new HostSampler(subject, recorder::warnOnce)));
            samplers.forEach(sampler -> sampler.sample().forEach(sample -> describe(sampler.source(), sample)));
        }
    }

    /** The pid of the sampler's backend; 0 if it has none. */
    public long samplersBackend() {
        return subject.samplersBackend();
    }

    /** Begins the run, and follows it on a thread of its own until the clock has finished. */
    public void begin(TurnClock clock, List<Path> logs, Duration duration, Recorder.Observer observer) {
        working = true;
        Duration period = options.samplePeriod();
        SideSampling sampling = new SideSampling(samplers, requireNonNullElse(period, duration), sharedServer);
        sampling.start(this::describe);
        TurnLog log;
        try {
            log = new TurnLog(logs, clock, duration.toSeconds());
        } catch (IOException e) {
            throw unreadable(e);
        }
        RunStart start = new RunStart(
                tool.tool(),
                options.labels(),
                tool.parameters(),
                secrets.hideInCommand(benchmark.words()),
                options.pauseFloorMs(),
                period == null ? null : period.toMillis(),
                RunStart.Origin.LIVE);
        LiveRun run =
                new LiveRun(start, clock.zeroMs(), recorder.store, observer, event -> {}, recorder.terminal::note);
        begun = new Begun(run, clock, log, recorder.publish(run, publishers));
        lastEventMs = clock.zeroMs();
        descriptions.forEach(this::add);
        if (options.serverLog() != null) {
            serverLog = ServerLogFollower.open(
                    options.serverLog(), options.queryText(), secrets, clock, recorder::warnOnce);
            publishers.add(serverLog.arrivals().subscribe());
        }
        following = Mono.fromCallable(() -> {
                    sampling.run(clock, this::add, this::catchUp);
                    return true;
                })
                .subscribeOn(Schedulers.boundedElastic())
                .toFuture();
    }

    /**
     * Records the rest of the intervals and what pgbench printed. The clock must have finished.
     *
     * @param releasedNanos when pgbench was continued, after its last turn, to end
     * @param outputs the files with the output of each of its processes
     */
    public Summary count(long releasedNanos, List<Path> outputs, int threads) {
        following.join();
        TurnLog log = begun().log();
        try {
            log.finish(releasedNanos, this::addLogged);
            SideOutput printed = SideOutput.read(outputs, tool.parameters(), threads);
            printed.lines().forEach(line -> add(Event.CLIENT, new ToolLine(line.kind(), secrets.hide(line.text()))));
            Summary counted = log.summary(printed.summary());
            summary = counted;
            if (server != null && !sharedServer) {
                server.usage(log.loggedTransactions()).ifPresent(usage -> add(Event.SERVER, usage));
            }
            return counted;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** Adds what the caller has measured. Not while the turns go on. */
    public void add(String source, Payload data) {
        lastEventMs = begun().clock().millis();
        begun().run().add(lastEventMs, source, data);
    }

    public RunResult end(RunEnd end) {
        if (serverLog != null) {
            serverLog.catchUp();
        }
        takeServerLog();
        add(Event.CLIENT, requireNonNull(summary));
        RunResult result = begun().run().end(begun().clock().millis(), end).result();
        recorder.awaitPublishing(List.of(begun().published()));
        return result;
    }

    @Override
    public void close() {
        if (begun != null) {
            begun.clock().finish();
        }
        following.exceptionally(reportedByCount -> null).join();
        publishers.dispose();
        samplers.forEach(Sampler::close);
        if (serverLog != null) {
            serverLog.close();
        }
        try {
            if (begun != null) {
                begun.log().close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Of the samples before the run, only the descriptions belong to it. */
    private void describe(String source, Payload sample) {
        if (sample instanceof ServerInfo || sample instanceof HostInfo) {
            descriptions.put(source, sample);
        }
    }

    private void catchUp() {
        takeServerLog();
        try {
            begun().log().advance(this::addLogged);
        } catch (IOException e) {
            throw unreadable(e);
        }
        if (begun().clock().millis() - lastEventMs > HEARTBEAT_MS) {
            add(Event.CLIENT, new Heartbeat());
        }
    }

    private void takeServerLog() {
        if (serverLog != null) {
            serverLog
                    .take()
                    .forEach(entry ->
                            entry.samples().forEach(data -> begun().run().add(entry.timeMs(), entry.source(), data)));
        }
    }

    /** The first interval anchors the run's clock, so it is given the time of its end, however late it comes. */
    private void addLogged(Payload data) {
        if (data instanceof Interval interval) {
            lastEventMs = begun().clock().millis();
            begun().run().add(begun().clock().zeroMs() + Math.round(interval.toS() * 1000), Event.CLIENT, data);
        } else {
            add(Event.CLIENT, data);
        }
    }

    private Begun begun() {
        return requireNonNull(begun);
    }

    private static Failure unreadable(IOException cause) {
        return Failure.unreachable("cannot read pgbench's log (" + Failure.reason(cause) + ")", cause);
    }
}
