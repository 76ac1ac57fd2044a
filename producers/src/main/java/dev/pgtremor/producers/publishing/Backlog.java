package dev.pgtremor.producers.publishing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.results.Exclusion;
import dev.pgtremor.core.results.Note;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.FileStamp;
import dev.pgtremor.producers.archive.Receipt;
import dev.pgtremor.producers.spool.KilledRuns;
import dev.pgtremor.transport.Background;
import dev.pgtremor.transport.Gap;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Quiet;
import dev.pgtremor.transport.RecordId;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Publishes the archives that no live run is looking after, and that this topic does not yet hold in full.
 *
 * <p>Each goes from its first event, since the jobs may have forgotten the part that they once saw. One with a gap goes
 * under a new epoch, so that the jobs emit all of it again, with its alerts.
 */
public final class Backlog {
    private static final Logger LOG = LoggerFactory.getLogger(Backlog.class);

    /** How soon an archive is noticed whose run ended without a stack, or was killed. */
    private static final Duration PERIOD = Duration.ofSeconds(3);

    /** How long after a replay with {@code --notify} its alerts are still worth sending. */
    private static final Duration ALERTS_DUE_FOR = Duration.ofDays(1);

    private final ArchiveStore store;
    private final Destination kafka;
    private final String topicId;
    private final GapAudit audit;

    /** The size at which each damaged archive was given up; one that is still being copied in gets another try. */
    private final Map<Path, Long> damaged = new ConcurrentHashMap<>();

    private final Set<String> receiptsRepeated = ConcurrentHashMap.newKeySet();
    private volatile @Nullable String notesSentAtStamp;

    Backlog(ArchiveStore store, Destination kafka) {
        this.store = store;
        this.kafka = kafka;
        topicId = kafka.topicId();
        audit = new GapAudit(store, kafka, topicId);
    }

    /** Fails if Kafka does not answer. */
    public static Backlog open(ArchiveStore store, KafkaSettings kafka) {
        return new Backlog(store, new Destination.Kafka(kafka));
    }

    /** The archives that were never published, and those that have a gap. */
    public List<Path> waiting() {
        audit.update();
        // By name, which starts with the time: the jobs then see the runs much as they happened.
        return store.archives().stream()
                .filter(file -> (!store.published(ArchiveStore.nameOf(file), topicId) || hasGap(file))
                        && !store.beingWritten(file)
                        && !store.heldByReplay(file))
                .toList();
    }

    /** This home's archives that the pipeline lacks in part or in whole, although they were sent. */
    public List<Path> withGaps() {
        audit.update();
        return store.archives().stream().filter(this::hasGap).toList();
    }

    /** How many records of the rejected topic were reports of gaps when it was first read: of any home's runs, healed or not. */
    public int reportedGaps() {
        audit.update();
        return audit.reportedGaps();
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
        Disposable watching = Disposables.composite(
                Background.start("look for gaps", kafka.followGaps().doOnNext(audit::report)),
                Background.every(PERIOD, "look for archives", this::sendAll));
        CompletableFuture.runAsync(this::sendAll)
                .exceptionally(loggedAtTheNextTry -> null)
                .completeOnTimeout(null, PERIOD.toSeconds(), TimeUnit.SECONDS)
                .join();
        return watching;
    }

    /** Publishes all that is waiting now. What cannot be sent is logged, and waits for the next time. */
    public synchronized void sendAll() {
        // A stack does not wait for the user's next command, since the run may still owe alerts.
        KilledRuns.complete(store, LOG::warn);
        audit.update();
        audit.takeLiveGaps().forEach(this::fill);
        // Exclusions first, or a spoiled run would count for a moment, and could raise an alert.
        for (Runnable step : List.<Runnable>of(this::sendDeletions, this::sendExclusions, this::sendNotes)) {
            try {
                step.run();
            } catch (RuntimeException e) {
                LOG.warn("cannot publish a deletion, an exclusion or a note: {}", Failure.reason(e));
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
        store.exclusions().all().forEach(exclusion -> sendOnce(exclusion, exclusion.id() + "@" + exclusion.version()));
    }

    /** Publishes the notes that the pipeline has not heard of. */
    public void sendNotes() {
        // Looking costs the running stack a file a note, so it does not look again until one has been written.
        Instant now = Instant.now();
        String stamp = FileStamp.of(store.notes().folder())
                .filter(folder -> folder.settledAt(now) && !audit.recordsLost())
                .map(FileStamp::text)
                .orElse(null);
        if (stamp == null || !stamp.equals(notesSentAtStamp)) {
            store.notes().all().forEach(note -> sendOnce(note, note.id() + "@note-" + note.version()));
            notesSentAtStamp = stamp;
        }
    }

    private void sendOnce(Snapshot snapshot, String receipt) {
        if (!store.published(receipt, topicId) || (audit.recordsLost() && receiptsRepeated.add(receipt))) {
            kafka.send(Flux.just(toRunsTopic(snapshot))).blockLast();
            store.markPublished(receipt, topicId);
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
        return toRunsTopic(exclusion);
    }

    public static ProducerRecord<byte[], byte[]> carrying(Note note) {
        return toRunsTopic(note);
    }

    private static ProducerRecord<byte[], byte[]> toRunsTopic(Snapshot snapshot) {
        return new ProducerRecord<>(
                Topic.RUNS.topicName(), snapshot.experiment().getBytes(UTF_8), Codec.encode(snapshot));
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

    private boolean hasGap(Path archive) {
        return audit.incompleteEpoch(archive).isPresent();
    }

    /** Sends what a live run has written since its gap. The job then takes the run's own publisher's events again. */
    private void fill(Path file, Gap gap) {
        LOG.warn("run {} has a gap at event {}, and is sent again from there", gap.run(), gap.expectedSeq());
        boolean quiet = store.oldNews(ArchiveStore.nameOf(file));
        kafka.send(ArchiveRecords.of(() -> Files.newInputStream(file), gap.run(), 0)
                        .skip(gap.expectedSeq())
                        .map(record -> Quiet.mark(record, quiet)))
                .blockLast();
    }

    /** A replay that asked for alerts gets them. Finishing one that did not, or sending old news, alerts no one. */
    private boolean quiet(Path file, long incompleteEpoch, boolean oldNews) {
        Receipt replay = Receipt.read(store, Receipt.REPLAY_BEGUN, file).orElse(Receipt.UNKNOWN);
        // A replay's epoch is the time at which it began.
        if (!replay.quiet() && replay.epoch() > System.currentTimeMillis() - ALERTS_DUE_FOR.toMillis()) {
            return false;
        }
        return oldNews || (replay.quiet() && replay.epoch() == incompleteEpoch);
    }

    /** Sends one archive, whatever its receipt says. A failure is logged. */
    public void send(Path file) {
        try {
            Optional<Long> incomplete = audit.incompleteEpoch(file);
            boolean oldNews = store.oldNews(ArchiveStore.nameOf(file));
            // Under epoch 0 the job goes on from what it saw live, but would ignore a run that it knows from a replay.
            long epoch = incomplete.isPresent() || oldNews
                    ? Math.max(System.currentTimeMillis(), incomplete.orElse(0L) + 1)
                    : 0;
            boolean quiet = quiet(file, incomplete.orElse(0L), oldNews);
            String run = ArchiveReader.startOf(file).run();
            RecordMetadata last = kafka.send(
                            ArchiveRecords.finished(file, run, epoch).map(record -> Quiet.mark(record, quiet)))
                    .blockLast();
            new Receipt(run, epoch, quiet, List.of(RecordId.of(requireNonNull(last)))).write(store, topicId, file);
        } catch (RuntimeException e) {
            Throwable error = Exceptions.unwrap(e);
            if (error instanceof Failure || error instanceof IOException) {
                damaged.put(file, file.toFile().length());
            }
            LOG.warn("cannot publish {}: {}", file, error.getMessage());
        }
    }
}
