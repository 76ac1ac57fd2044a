package dev.pgtremor.producers.live;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.joining.Guest;
import dev.pgtremor.producers.joining.Inbox;
import dev.pgtremor.producers.profiling.Profiler;
import dev.pgtremor.producers.publishing.LivePublisher;
import dev.pgtremor.producers.publishing.Outlet;
import dev.pgtremor.producers.sampling.SteadyClock;
import dev.pgtremor.producers.sampling.Ticker;
import dev.pgtremor.producers.serverlog.ServerLogFollower;
import dev.pgtremor.producers.spool.KilledRuns;
import dev.pgtremor.producers.tools.ToolCommand;
import dev.pgtremor.transport.KafkaSettings;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/**
 * Runs a benchmark and records it.
 *
 * <p>The benchmark's pipes, the samplers and the publisher each have their own threads, and meet only in the archive.
 * So a slow server, disk or Kafka never makes the benchmark wait.
 */
public final class Recorder {
    /** Told of each event and finding as it happens, on the run's one writing thread. */
    public interface Observer {
        default void event(Event event) {}

        default void finding(Finding finding) {}

        /** Lines to add to a run whose benchmark has ended. An error among them makes it a failure. */
        default List<ToolLine> lastWords(RunEnd end) {
            return List.of();
        }
    }

    /** The runs that the output held, which is one unless the command was a loop, and how the command ended. */
    public record Outcome(List<RunReport> reports, RunEnd end) {
        public Outcome {
            reports = List.copyOf(reports);
        }
    }

    /** A run is silent for two of these at most, well within the minute after which the spike job gives it up. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(5);

    /** How long the user waits for Kafka once the benchmark is over. */
    private static final Duration LAST_PUBLISHING = Duration.ofSeconds(6);

    /** Time to start the first run by hand, in another terminal. */
    private static final Duration TIME_TO_BE_LET_IN = Duration.ofSeconds(30);
    /** At two million transactions a second, this is 20 MB of log, still in the page cache. */
    private static final Duration LOG_PERIOD = Duration.ofMillis(250);

    final ArchiveStore store;
    final Outlet publisher;
    final Terminal terminal;
    final Clock wall;
    private final Set<String> warned = ConcurrentHashMap.newKeySet();
    private boolean outlived;

    public Recorder(ArchiveStore store, Supplier<Optional<KafkaSettings>> pipeline, Terminal terminal, Clock clock) {
        this(store, new LivePublisher(store, pipeline, false, terminal::note), terminal, clock);
    }

    private Recorder(ArchiveStore store, Outlet publisher, Terminal terminal, Clock wall) {
        this.store = store;
        this.publisher = publisher;
        this.terminal = terminal;
        this.wall = wall;
    }

    /** One whose runs make the pipeline alert no one. */
    public static Recorder quiet(
            ArchiveStore store, Supplier<Optional<KafkaSettings>> pipeline, Terminal terminal, Clock clock) {
        return new Recorder(store, new LivePublisher(store, pipeline, true, terminal::note), terminal, clock);
    }

    /** One whose benchmark becomes a source of someone else's run. Waits until that run has let it in. */
    public static Recorder joining(Inbox inbox, ArchiveStore ownCopies, Terminal terminal, Clock wall) {
        Clock clock = new SteadyClock(wall);
        return new Recorder(ownCopies, Guest.join(inbox, TIME_TO_BE_LET_IN, clock, terminal::note), terminal, clock);
    }

    /**
     * Lets each benchmark go on if this process is killed, with its output on the process's own streams. A sweep does not
     * ask for that: its servers and its background load end with it, so the rest of the run would be worthless.
     */
    public Recorder outlivedByItsBenchmark() {
        outlived = true;
        return this;
    }

    public Outcome record(Benchmark benchmark, RunOptions options, Observer observer) {
        return record(benchmark, options, null, observer);
    }

    /** With an inbox, agents and further clients can take part, and the run ends when the last client has. */
    public Outcome record(Benchmark benchmark, RunOptions options, @Nullable Inbox inbox, Observer observer) {
        benchmark.requireProgram();
        KilledRuns.complete(store, terminal::note);
        KilledRuns.stillGoing(store).forEach(this::warnOnce);
        Clock clock = new SteadyClock(wall);

        Sampling sampling = new Sampling(benchmark, options, inbox != null, clock, this::warnOnce);
        Secrets secrets = Secrets.knowing(Stream.concat(
                                new Secrets(benchmark.words(), null).known().stream(), sampling.passwords().stream())
                        .toList())
                .withEnvironment(benchmark.environment());
        try (Ticker ticker = sampling.ticker();
                ServerLogFollower serverLog = options.serverLog() == null
                        ? null
                        : ServerLogFollower.open(
                                options.serverLog(), options.queryText(), secrets, clock, this::warnOnce);
                Profiler profiler = options.perf() == null ? null : sampling.attach(options.perf())) {
            RunStart start = startOf(benchmark, options, secrets);
            Profiling profiling = new Profiling(profiler, inbox != null, clock);
            Consumer<Event> measuring = ((Consumer<Event>) sampling::observe).andThen(profiling::observe);
            Standby standby = outlived && benchmark.canBeHandedOver()
                    ? Standby.start(store, benchmark, secrets, terminal::note)
                    : null;
            try (LiveRuns runs = new LiveRuns(
                    this,
                    start,
                    secrets,
                    (labelled, startMs) -> new LiveRun(labelled, startMs, store, observer, measuring, terminal::note),
                    standby)) {
                Transcript transcript;
                try {
                    transcript =
                            new Transcript(benchmark, inbox, runs, sampling, profiling, secrets, clock, terminal::note);
                    transcribe(benchmark, sampling, serverLog, transcript, standby);
                } finally {
                    // If we fail while the benchmark runs, the standby takes over when this process exits.
                    if (standby != null && !benchmark.running()) {
                        standby.dismiss();
                    }
                }
                runs.awaitPublishing();
                return transcript.outcome();
            }
        }
    }

    private static RunStart startOf(Benchmark benchmark, RunOptions options, Secrets secrets) {
        return new RunStart(
                benchmark.tool().map(ToolCommand::tool).orElse(null),
                options.labels(),
                benchmark.tool().map(ToolCommand::parameters).orElse(Parameters.NONE),
                secrets.hideInCommand(benchmark.words()),
                options.pauseFloorMs(),
                options.samplePeriod() == null ? null : options.samplePeriod().toMillis(),
                RunStart.Origin.LIVE);
    }

    /** A sweep records all its runs here, and what is wrong with the first is wrong with the rest. */
    void warnOnce(String warning) {
        if (warned.add(warning)) {
            terminal.note(warning);
        }
    }

    /** Starts to publish a run, and returns a signal of the end of that. */
    Mono<Void> publish(LiveRun run, Disposable.Composite publishers) {
        Sinks.Empty<Void> done = Sinks.empty();
        publishers.add(run.publishTo(publisher)
                .doFinally(how -> {
                    run.archive().close();
                    done.tryEmitEmpty();
                })
                .subscribe(null, error -> publisher.fellBehind(Failure.reason(error))));
        return done.asMono();
    }

    private void transcribe(
            Benchmark benchmark,
            Sampling sampling,
            @Nullable ServerLogFollower serverLog,
            Transcript transcript,
            @Nullable Standby standby) {
        Ticker ticker = sampling.ticker();
        OutputBudget budget = new OutputBudget();
        Flux<Signal> beats = Flux.interval(HEARTBEAT).onBackpressureDrop().map(tick -> new Signal.Beat());
        Flux.merge(
                        ticker.samples(transcript::zeroMs).map(Signal.Sampled::new),
                        beats,
                        Mono.justOrEmpty(serverLog)
                                .flatMapMany(ServerLogFollower::arrivals)
                                .map(arrived -> new Signal.ServerLogged()),
                        ticker.ready()
                                .then(Mono.fromRunnable(sampling::benchmarkStarts))
                                .thenMany(Flux.merge(
                                        benchmark.watch(terminal, budget, standby), transcript.besides(LOG_PERIOD))))
                .publishOn(Schedulers.boundedElastic())
                .doOnNext(signal -> {
                    if (serverLog != null) {
                        if (signal instanceof Signal.Ended) {
                            serverLog.catchUp();
                        }
                        serverLog.take().forEach(entry -> transcript.accept(new Signal.Sampled(entry)));
                    }
                    if (!(signal instanceof Signal.ServerLogged)) {
                        transcript.accept(signal);
                    }
                    if (signal instanceof Signal.Output output) {
                        budget.giveBack(output.line());
                    }
                })
                .takeUntil(signal -> transcript.over())
                .blockLast();
        terminal.benchmarkEnded();
        if (budget.dropped() > 0) {
            terminal.note(Figures.count(budget.dropped(), "line") + " without figures came too fast to be archived");
        }
    }

    void awaitPublishing(List<Mono<Void>> publishing) {
        if (!publisher.hasPipeline()) {
            publisher.fellBehind("no stack is up");
            return;
        }
        Mono.when(publishing)
                .timeout(
                        LAST_PUBLISHING,
                        Mono.fromRunnable(() -> publisher.fellBehind("Kafka has not taken all of the run")))
                .block();
    }
}
