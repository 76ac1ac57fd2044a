package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.events.Payload;
import dev.pgtremor.transport.Background;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Drives samplers, each on a thread of its own. Once a run's clock is known, samples are taken just before its progress
 * lines are due. Each then covers the same second as a line, and is there when that line raises a finding.
 */
public final class Ticker implements AutoCloseable {
    /** How long a benchmark's start may wait for the first look, which takes a connection slot before the clients do. */
    private static final Duration FIRST_LOOK = Duration.ofSeconds(4);
    /** Time enough for a sample to be taken and archived on a busy machine. */
    private static final long LEAD_MS = 40;

    /** What one sampler saw. */
    public record Taken(long timeMs, String source, List<Payload> samples) {}

    private final List<Sampler> samplers;
    private final long periodMs;
    private final Clock clock;
    private final List<Mono<Taken>> firstLooks;

    public Ticker(List<Sampler> samplers, Duration period, Clock clock) {
        this.samplers = List.copyOf(samplers);
        this.clock = clock;
        periodMs = period.toMillis();
        firstLooks = samplers.stream()
                .map(sampler -> Mono.fromSupplier(() -> take(sampler))
                        .subscribeOn(Schedulers.boundedElastic())
                        .cache())
                .toList();
    }

    /** Completes when the first looks are done or overdue. */
    public Mono<Void> ready() {
        return Mono.when(firstLooks).timeout(FIRST_LOOK, Mono.empty());
    }

    /** Goes on until it is cancelled. A tick is skipped while a sampler is still busy with the one before. */
    public Flux<Taken> samples(Supplier<Optional<Long>> runsZeroMs) {
        return Flux.merge(IntStream.range(0, samplers.size())
                .mapToObj(i -> firstLooks
                        .get(i)
                        .flatMapMany(first -> Flux.<Taken>create(
                                        sink -> sampleUntilCancelled(samplers.get(i), first, runsZeroMs, sink))
                                .subscribeOn(Schedulers.boundedElastic(), false)))
                .toList());
    }

    @Override
    public void close() {
        samplers.forEach(Sampler::close);
    }

    private void sampleUntilCancelled(
            Sampler sampler, Taken first, Supplier<Optional<Long>> runsZeroMs, FluxSink<Taken> sink) {
        sink.next(first);
        while (!sink.isCancelled()) {
            long phaseMs = runsZeroMs.get().map(zeroMs -> zeroMs - LEAD_MS).orElse(first.timeMs());
            // A sample over a sliver of a period would have wild rates.
            long earliestMs = clock.millis() + periodMs / 3;
            if (glanceUntil(earliestMs + Math.floorMod(phaseMs - earliestMs, periodMs), sampler)) {
                sink.next(take(sampler));
            } else {
                return;
            }
        }
    }

    /** Returns false if the thread was interrupted meanwhile. */
    private boolean glanceUntil(long dueMs, Sampler sampler) {
        long glanceMs = Sampler.GLANCE.toMillis();
        for (long leftMs = dueMs - clock.millis(); leftMs > glanceMs * 3 / 2; leftMs = dueMs - clock.millis()) {
            if (!Background.sleep(Duration.ofMillis(glanceMs / 2 + Math.floorMod(leftMs - glanceMs / 2, glanceMs)))) {
                return false;
            }
            sampler.glance();
        }
        return Background.sleep(Duration.ofMillis(dueMs - clock.millis()));
    }

    private Taken take(Sampler sampler) {
        List<Payload> samples = sampler.sample();
        return new Taken(clock.millis(), sampler.source(), samples);
    }
}
