package dev.pgtremor.producers.live;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.producers.libpq.Database;
import dev.pgtremor.producers.pgbench.PgbenchCommand;
import dev.pgtremor.producers.sampling.HostSampler;
import dev.pgtremor.producers.sampling.Sampler;
import dev.pgtremor.producers.sampling.ServerSampler;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The samplers of one benchmark, and their ticks. */
final class Sampling implements AutoCloseable {
    /** How long a benchmark's start may wait for the first look, which takes a connection slot before the clients do. */
    private static final Duration FIRST_LOOK = Duration.ofSeconds(4);

    private final List<Sampler> samplers = new ArrayList<>();
    private final Duration period;
    private final Clock clock;
    private @Nullable Database database;

    Sampling(Benchmark benchmark, RunOptions options, Clock clock, Consumer<String> warnings) {
        this.clock = clock;
        period = requireNonNullElse(options.samplePeriod(), Duration.ZERO);
        if (period.isZero()) {
            return;
        }
        samplers.add(new HostSampler());
        database = options.database() != null
                ? Database.of(Map.of("dbname", options.database()), benchmark.environment())
                : benchmarksOwn(benchmark, warnings);
        if (database != null) {
            double clients = benchmark
                    .pgbench()
                    .map(command -> command.parameters().number("clients"))
                    .orElse(0.0);
            samplers.add(new ServerSampler(database, (int) clients, warnings));
        }
    }

    @Nullable
    String password() {
        return database == null ? null : database.password();
    }

    Ticks start() {
        List<Mono<Signal>> firstLooks =
                samplers.stream().map(sampler -> look(sampler).cache()).toList();
        Flux<Signal> all = Flux.merge(IntStream.range(0, samplers.size())
                .mapToObj(i -> firstLooks
                        .get(i)
                        .concatWith(
                                Flux.interval(period).onBackpressureDrop().concatMap(tick -> look(samplers.get(i)), 0)))
                .toList());
        return new Ticks(Mono.when(firstLooks).timeout(FIRST_LOOK, Mono.empty()), all);
    }

    /**
     * The samples to come.
     *
     * @param ready completes when the first looks are done or overdue
     * @param samples never completes; a tick is skipped while a sampler is still busy with the one before
     */
    record Ticks(Mono<Void> ready, Flux<Signal> samples) {}

    @Override
    public void close() {
        samplers.forEach(Sampler::close);
    }

    private Mono<Signal> look(Sampler sampler) {
        return Mono.<Signal>fromSupplier(() -> {
                    List<Payload> samples = sampler.sample();
                    return new Signal.Sampled(clock.millis(), sampler.source(), samples);
                })
                .subscribeOn(Schedulers.boundedElastic());
    }

    private static @Nullable Database benchmarksOwn(Benchmark benchmark, Consumer<String> warnings) {
        Optional<PgbenchCommand> pgbench = benchmark.pgbench();
        if (pgbench.map(PgbenchCommand::remote).orElse(!Database.namedIn(benchmark.environment()))) {
            warnings.accept(
                    "the server is not sampled, because there is no telling from here which one it is; name it with --db");
            return null;
        }
        try {
            return Database.of(
                    pgbench.map(PgbenchCommand::connectionKeywords).orElse(Map.of()), benchmark.environment());
        } catch (Failure e) {
            warnings.accept("the server is not sampled: " + e.getMessage());
            return null;
        }
    }
}
