package dev.pgtremor.producers.replay;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** A replay that sends each run while the later ones are still being imported. It is for one thread. */
public final class Publication implements AutoCloseable {
    private final Replay replay;
    private final long epoch;
    private final Sinks.Many<Importer.Imported> runs = Sinks.many().unicast().onBackpressureBuffer();
    private volatile LongConsumer progress = count -> {};
    private @Nullable CompletableFuture<Long> sending;

    /** Kafka is left alone until there is a run. */
    public Publication(Replay replay, long epoch) {
        this.replay = replay;
        this.epoch = epoch;
    }

    public void add(Importer.Imported run) {
        if (sending == null) {
            sending = replay.publishing(
                            runs.asFlux().publishOn(Schedulers.boundedElastic()),
                            epoch,
                            count -> progress.accept(count))
                    .toFuture();
        }
        // It is refused only once sending has failed, which the end will tell.
        runs.emitNext(run, Sinks.EmitFailureHandler.FAIL_FAST);
    }

    /** Blocks until Kafka has every event, and tells the count as it grows. */
    public void finish(LongConsumer told) {
        progress = told;
        runs.emitComplete(Sinks.EmitFailureHandler.FAIL_FAST);
        if (sending != null) {
            told.accept(requireNonNull(Mono.fromFuture(sending).block()));
        }
    }

    @Override
    public void close() {
        if (sending != null) {
            sending.cancel(false);
        }
    }
}
