package dev.pgtremor.producers.publishing;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.text.SavedText;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Sender;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Publishes the archives that no live run is looking after, and that this topic does not yet hold in full.
 *
 * <p>Each goes from its first event, since the jobs may have forgotten the part that they once saw.
 */
public final class Backlog {
    private static final Logger LOG = LoggerFactory.getLogger(Backlog.class);

    private final ArchiveStore store;
    private final KafkaSettings kafka;
    private final String topicId;

    /** The size at which each damaged archive was given up; one that is still being copied in gets another try. */
    private final Map<Path, Long> damaged = new ConcurrentHashMap<>();

    public Backlog(ArchiveStore store, KafkaSettings kafka, String topicId) {
        this.store = store;
        this.kafka = kafka;
        this.topicId = topicId;
    }

    public List<Path> waiting() {
        return store.archives().stream()
                .filter(file -> !store.published(file, topicId) && !store.beingWritten(file))
                .toList();
    }

    /** Publishes all that is waiting now. What fails is logged, and waits for the next time. */
    public Mono<Void> publish() {
        return Flux.defer(() -> Flux.fromIterable(waiting()))
                .subscribeOn(Schedulers.boundedElastic())
                .filter(file -> !Objects.equals(damaged.get(file), file.toFile().length()))
                .concatMap(file -> publish(file)
                        .subscribeOn(Schedulers.boundedElastic())
                        .onErrorResume(error -> giveUp(file, error)))
                .doOnError(error -> LOG.warn("cannot look for archives: {}", Failure.reason(error)))
                .onErrorComplete()
                .then();
    }

    private Mono<Path> publish(Path file) {
        return Mono.fromCallable(() -> ArchiveReader.startOf(file).run())
                .flatMapMany(run -> Sender.send(kafka, ArchiveRecords.of(() -> SavedText.open(file), run, 0)))
                .then(Mono.fromCallable(() -> {
                    store.markPublished(file, topicId);
                    return file;
                }));
    }

    private Mono<Path> giveUp(Path file, Throwable error) {
        if (error instanceof Failure || error instanceof IOException) {
            damaged.put(file, file.toFile().length());
        }
        LOG.warn("cannot publish {}: {}", file, error.getMessage());
        return Mono.empty();
    }
}
