package dev.pgtremor.producers.joining;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostInfo;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.runs.Numbering;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.producers.profiling.AgentProfiler;
import dev.pgtremor.producers.profiling.Perf;
import dev.pgtremor.producers.sampling.Clients;
import dev.pgtremor.producers.sampling.HostSampler;
import dev.pgtremor.producers.sampling.ServerSampler;
import dev.pgtremor.producers.sampling.SteadyClock;
import dev.pgtremor.producers.sampling.Subject;
import dev.pgtremor.producers.sampling.Ticker;
import dev.pgtremor.producers.serverlog.ServerLogFollower;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** Samples a database and its host for whichever run bears a name, now or later. */
public final class Agent {
    /** A run that begins later needs the descriptions too. */
    private static final Duration REPEAT_DESCRIPTIONS = Duration.ofSeconds(3);
    /** A minute of samples waits out a hiccup of Kafka. Older ones could no longer explain anything. */
    private static final int MOST_WAITING = 200;

    private static final Duration PROFILE_POLL = Duration.ofMillis(500);

    private final Inbox inbox;
    private final Clock clock;
    private final Consumer<String> notes;
    private final String id;
    private final Numbering numbering;
    private final Map<String, Payload> descriptions = new TreeMap<>();
    private long describedMs;
    private @Nullable Perf perf;

    public Agent(Inbox inbox, Clock wall, Consumer<String> notes) {
        this.inbox = inbox;
        this.notes = notes;
        clock = new SteadyClock(wall);
        id = ArchiveStore.newRunId(clock.millis());
        numbering = new Numbering(id, Labels.NONE);
    }

    /** Lets it profile the server too, unless this is null. */
    public Agent profiledBy(@Nullable Perf profiling) {
        perf = profiling;
        return this;
    }

    /** Runs until it is cancelled, without the server's log and without query text. */
    public Mono<Void> run(Database database, Duration period) {
        return run(database, period, null, false);
    }

    /**
     * Runs until it is cancelled.
     *
     * @param serverLog the server's log to follow, if any
     * @param queryText whether the text of statements may be sent
     */
    public Mono<Void> run(Database database, Duration period, @Nullable Path serverLog, boolean queryText) {
        Subject subject = Subject.elsewhere(queryText);
        Flux<Ticker.Taken> logged = serverLog == null
                ? Flux.empty()
                : Flux.using(
                        () -> ServerLogFollower.open(
                                serverLog, queryText, new Secrets(List.of(), database.password()), clock, notes),
                        ServerLogFollower::entries,
                        ServerLogFollower::close);
        return Mono.using(
                () -> new Ticker(
                        List.of(
                                new HostSampler(subject, notes),
                                new ServerSampler(database, Clients.UNKNOWN, subject, notes)),
                        period,
                        clock),
                ticker -> {
                    Sinks.Many<Event> recent = Sinks.many().replay().limit(MOST_WAITING);
                    AtomicBoolean told = new AtomicBoolean();
                    // After a failure the recent ones go again, and the writer drops those that it has had.
                    Mono<Void> sending = inbox.send(recent.asFlux()
                                    .map(event -> new Letter(Letter.Kind.SAMPLE, id, null, clock.millis(), event)))
                            .doOnError(error -> {
                                if (!told.getAndSet(true)) {
                                    notes.accept(
                                            "Kafka failed (" + Failure.reason(error) + "); the agent keeps trying");
                                }
                            })
                            .retryWhen(Inbox.RETRY);
                    return Mono.when(
                            sending,
                            ticker.samples(Optional::empty)
                                    .mergeWith(logged)
                                    .mergeWith(ticker.ready().thenMany(profiles(subject)))
                                    .concatMapIterable(this::events)
                                    .doOnNext(recent::tryEmitNext));
                },
                Ticker::close);
    }

    private Flux<Ticker.Taken> profiles(Subject subject) {
        return Mono.justOrEmpty(perf)
                .flatMapMany(found -> Flux.using(
                        () -> new AgentProfiler(found, subject, clock, notes),
                        profiler -> Flux.interval(PROFILE_POLL)
                                .onBackpressureDrop()
                                .publishOn(Schedulers.boundedElastic(), 1)
                                .concatMapIterable(tick -> profiler.due(), 1),
                        AgentProfiler::close))
                .subscribeOn(Schedulers.boundedElastic());
    }

    private List<Event> events(Ticker.Taken taken) {
        List<Payload> payloads = new ArrayList<>();
        if (taken.timeMs() - describedMs >= REPEAT_DESCRIPTIONS.toMillis()) {
            payloads.addAll(descriptions.values());
            describedMs = taken.timeMs();
        }
        payloads.addAll(taken.samples());
        taken.samples().stream()
                .filter(sample -> sample instanceof ServerInfo || sample instanceof HostInfo)
                .forEach(description -> descriptions.put(taken.source(), description));
        return payloads.stream()
                .map(payload -> numbering.next(taken.timeMs(), Event.AGENT, payload))
                .toList();
    }
}
