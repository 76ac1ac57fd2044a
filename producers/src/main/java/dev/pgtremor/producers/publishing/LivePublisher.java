package dev.pgtremor.producers.publishing;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.ArchiveWriter;
import dev.pgtremor.producers.archive.Receipt;
import dev.pgtremor.transport.Backoff;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Quiet;
import dev.pgtremor.transport.RecordId;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Publishes an archive while it is written. When Kafka is slow or away it only falls behind, and tries again until the
 * run is over. What it could not publish by then is left to {@link Backlog}.
 */
public final class LivePublisher implements Outlet {
    /** Samples are taken 40 ms before a progress line is due. One request for all of them spares the client and the stack. */
    private static final Duration SAMPLES_LINGER = Duration.ofMillis(50);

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
        return publish(archive, run, pipeline);
    }

    @Override
    public Mono<Void> publishSampled(ArchiveWriter archive, String run) {
        return publish(archive, run, () -> pipeline.get().map(kafka -> kafka.lingering(SAMPLES_LINGER)));
    }

    private Mono<Void> publish(ArchiveWriter archive, String run, Supplier<Optional<Destination>> destination) {
        Cursor cursor = new Cursor();
        return Mono.defer(() -> attempt(archive, run, cursor, destination.get()))
                .subscribeOn(Schedulers.boundedElastic())
                .doOnError(error -> fellBehind(
                        error instanceof Failure
                                ? String.valueOf(error.getMessage())
                                : "Kafka failed (" + Failure.reason(error) + ")"))
                .retryWhen(Backoff.retrying("publish run " + run, error -> !archive.finished(), error -> Duration.ZERO))
                .onErrorComplete();
    }

    /** If this one try fails, {@link Backlog} sends the order. */
    @Override
    public Mono<Void> retract(Order deletion) {
        return Mono.defer(() -> Mono.justOrEmpty(pipeline.get()))
                .flatMap(kafka -> kafka.send(Flux.just(deletion.at(0, 0))).last())
                .doOnNext(sent -> store.deletions().told(deletion))
                .subscribeOn(Schedulers.boundedElastic())
                .then()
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

    private Mono<Void> attempt(ArchiveWriter archive, String run, Cursor cursor, Optional<Destination> destination) {
        Destination kafka = destination.orElseThrow(() -> Failure.unreachable("no stack is up"));
        String topicId = kafka.topicId();
        return kafka.send(ArchiveRecords.of(archive::follow, run, 0)
                        .skip(cursor.resume(kafka, topicId))
                        .map(record -> Quiet.mark(record, quiet)))
                .doOnNext(acknowledgement -> cursor.advance(RecordId.of(acknowledgement)))
                .then(Mono.fromRunnable(
                        () -> new Receipt(run, 0, quiet, cursor.last()).write(store, topicId, archive.file())));
    }

    /** How many events one topic has acknowledged, and the last of them. */
    private static final class Cursor {
        private String topicId = "";
        private long acknowledged;
        private List<RecordId> last = List.of();

        /** Returns the event to go on from: the first, unless this Kafka still has all that was acknowledged. */
        synchronized long resume(Destination kafka, String currentTopicId) {
            if (acknowledged > 0
                    && (!currentTopicId.equals(topicId) || !kafka.lost(last).isEmpty())) {
                startOver();
            }
            topicId = currentTopicId;
            return acknowledged;
        }

        /** A producer carries on unawares if Kafka loses records and is back within its timeout. The offsets may show it. */
        synchronized void advance(RecordId record) {
            if (record.offset() < 0) {
                // The broker had it already, from a try whose answer was lost, and no longer knows where.
                acknowledged++;
                return;
            }
            if (!last.isEmpty() && record.offset() <= last.get(0).offset()) {
                startOver();
                throw Failure.unreachable("Kafka has lost what it had taken");
            }
            last = List.of(record);
            acknowledged++;
        }

        synchronized List<RecordId> last() {
            return last;
        }

        private void startOver() {
            acknowledged = 0;
            last = List.of();
        }
    }
}
