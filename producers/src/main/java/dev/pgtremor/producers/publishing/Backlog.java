package dev.pgtremor.producers.publishing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.results.Exclusion;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.transport.Background;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Quiet;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.Exceptions;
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

    /** How soon an archive is noticed whose run ended without a stack, or was killed. */
    private static final Duration PERIOD = Duration.ofSeconds(3);

    private final ArchiveStore store;
    private final Destination kafka;
    private final String topicId;

    /** The size at which each damaged archive was given up; one that is still being copied in gets another try. */
    private final Map<Path, Long> damaged = new ConcurrentHashMap<>();

    Backlog(ArchiveStore store, Destination kafka) {
        this.store = store;
        this.kafka = kafka;
        topicId = kafka.topicId();
    }

    /** Fails if Kafka does not answer. */
    public static Backlog open(ArchiveStore store, KafkaSettings kafka) {
        return new Backlog(store, new Destination.Kafka(kafka));
    }

    public List<Path> waiting() {
        // By name, which starts with the time: the jobs then see the runs much as they happened.
        return store.archives().stream()
                .filter(file -> !store.published(ArchiveStore.nameOf(file), topicId)
                        && !store.beingWritten(file)
                        && !store.heldByReplay(file))
                .toList();
    }

    /** Whether an archive was given up because it cannot be read. */
    public boolean damaged(Path archive) {
        return damaged.containsKey(archive);
    }

    /**
     * Publishes what is waiting, now and every few seconds, until the result is disposed of. It returns once a backlog of
     * usual size is published; a larger one goes on in the background.
     */
    public Disposable watch() {
        Disposable watching = Background.every(PERIOD, "look for archives", this::sendAll);
        CompletableFuture.runAsync(this::sendAll)
                .exceptionally(loggedAtTheNextTry -> null)
                .completeOnTimeout(null, PERIOD.toSeconds(), TimeUnit.SECONDS)
                .join();
        return watching;
    }

    /** Publishes all that is waiting now. What cannot be sent is logged, and waits for the next time. */
    public synchronized void sendAll() {
        // Exclusions first, or a spoiled run would count for a moment, and could raise an alert.
        for (Runnable step : List.<Runnable>of(this::sendDeletions, this::sendExclusions)) {
            try {
                step.run();
            } catch (RuntimeException e) {
                LOG.warn("cannot publish a deletion or an exclusion: {}", Failure.reason(e));
            }
        }
        for (Path file : waiting()) {
            if (!Objects.equals(damaged.get(file), file.toFile().length())
                    && !Thread.currentThread().isInterrupted()) {
                send(file);
            }
        }
    }

    /** Publishes the exclusions that the pipeline has not heard of. */
    public void sendExclusions() {
        for (Exclusion exclusion : store.exclusions().all()) {
            String receipt = exclusion.id() + "@" + exclusion.version();
            if (!store.published(receipt, topicId)) {
                kafka.send(Flux.just(carrying(exclusion))).blockLast();
                store.markPublished(receipt, topicId);
            }
        }
    }

    /** Tells the pipeline of the runs that were deleted here. */
    public void sendDeletions() {
        for (Order order : store.deletions().untold()) {
            kafka.send(Flux.just(order.at(0, 0))).blockLast();
            store.deletions().told(order);
        }
    }

    public static ProducerRecord<byte[], byte[]> carrying(Exclusion exclusion) {
        return new ProducerRecord<>(
                Topic.RUNS.topicName(), exclusion.experiment().getBytes(UTF_8), Codec.encode(exclusion));
    }

    /** @deprecated Use {@link #sendAll}, which this calls on a worker thread. */
    @Deprecated
    public Mono<Void> publish() {
        return onWorker(this::sendAll).onErrorComplete();
    }

    /** @deprecated Use {@link #sendExclusions}, which this calls on a worker thread. */
    @Deprecated
    public Mono<Void> publishExclusions() {
        return onWorker(this::sendExclusions);
    }

    /** @deprecated Use {@link #sendDeletions}, which this calls on a worker thread. */
    @Deprecated
    public Mono<Void> publishDeletions() {
        return onWorker(this::sendDeletions);
    }

    private static Mono<Void> onWorker(Runnable step) {
        return Mono.<Void>fromRunnable(step).subscribeOn(Schedulers.boundedElastic());
    }

    private void send(Path file) {
        try {
            String name = ArchiveStore.nameOf(file);
            boolean quiet = store.oldNews(name);
            String run = ArchiveReader.startOf(file).run();
            kafka.send(ArchiveRecords.finished(file, run, 0).map(record -> Quiet.mark(record, quiet)))
                    .blockLast();
            store.markPublished(name, topicId);
        } catch (RuntimeException e) {
            Throwable error = Exceptions.unwrap(e);
            if (error instanceof Failure || error instanceof IOException) {
                damaged.put(file, file.toFile().length());
            }
            LOG.warn("cannot publish {}: {}", file, error.getMessage());
        }
    }
}
