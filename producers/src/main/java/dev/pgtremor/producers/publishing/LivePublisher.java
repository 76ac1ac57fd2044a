package dev.pgtremor.producers.publishing;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.ArchiveWriter;
import dev.pgtremor.transport.Backoff;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Quiet;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Publishes an archive while it is written. When Kafka is slow or away it only falls behind, and tries again until the
 * run is over. What it could not publish by then is left to {@link Backlog}.
 */
public final class LivePublisher implements Outlet {
    private final ArchiveStore store;
    private final Supplier<Optional<Destination>> pipeline;
    private final boolean quiet;
    private final Consumer<String> notes;
    private final AtomicBoolean told = new AtomicBoolean();

    /** The pipeline is looked up anew at each try: a local stack may come up, or come back on another port. */
    public LivePublisher(
            ArchiveStore store, Supplier<Optional<KafkaSettings>> pipeline, boolean quiet, Consumer<String> notes) {
        this(() -> pipeline.get().map(Destination.Kafka::new), store, quiet, notes);
    }

    LivePublisher(Supplier<Optional<Destination>> pipeline, ArchiveStore store, boolean quiet, Consumer<String> notes) {
        this.quiet = quiet;
        this.store = store;
        this.pipeline = pipeline;
        this.notes = notes;
    }

    @Override
    public Mono<Void> publish(ArchiveWriter archive, String run) {
        Cursor cursor = new Cursor();
        return Mono.defer(() -> attempt(archive, run, cursor))
                .subscribeOn(Schedulers.boundedElastic())
                .doOnError(error -> fellBehind(
                        error instanceof Failure
                                ? String.valueOf(error.getMessage())
                                : "Kafka failed (" + Failure.reason(error) + ")"))
                .retryWhen(Backoff.retrying("publish run " + run, error -> !archive.finished(), error -> Duration.ZERO))
                .onErrorComplete();
    }

    @Override
    public boolean hasPipeline() {
        return pipeline.get().isPresent();
    }

    @Override
    public void fellBehind(String reason) {
        if (!told.getAndSet(true)) {
            notes.accept(reason + "; the run is recorded, and the next 'pgtremor up' or 'pgtremor publish' sends it");
        }
    }

    private Mono<Void> attempt(ArchiveWriter archive, String run, Cursor cursor) {
        Destination kafka = pipeline.get().orElseThrow(() -> Failure.unreachable("no stack is up"));
        String topicId = kafka.topicId();
        return kafka.send(ArchiveRecords.of(archive::follow, run, 0)
                        .skip(cursor.resume(topicId))
                        .map(record -> Quiet.mark(record, quiet)))
                .doOnNext(acknowledgement -> cursor.advance(acknowledgement.offset()))
                .then(Mono.fromRunnable(() -> store.markPublished(run, topicId)));
    }

    /** How many events one topic has acknowledged. */
    private static final class Cursor {
        private String topicId = "";
        private long acknowledged;
        private long lastOffset = -1;

        synchronized long resume(String currentTopicId) {
            if (!currentTopicId.equals(topicId)) {
                acknowledged = 0;
            }
            topicId = currentTopicId;
            lastOffset = -1;
            return acknowledged;
        }

        /** A producer carries on unawares if Kafka is wiped and back within its timeout. The offsets give that away. */
        synchronized void advance(long offset) {
            if (offset >= 0 && offset <= lastOffset) {
                acknowledged = 0;
                throw Failure.unreachable("Kafka has lost what it had taken");
            }
            lastOffset = Math.max(lastOffset, offset);
            acknowledged++;
        }
    }
}
