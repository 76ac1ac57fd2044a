package dev.pgtremor.producers.replay;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.publishing.ArchiveRecords;
import dev.pgtremor.transport.Background;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.Group;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Quiet;
import dev.pgtremor.transport.Sender;
import dev.pgtremor.transport.Topic;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Publishes archives again at full speed, under a new epoch: the jobs start each run afresh, and emit it under the same ids. */
public final class Replay {
    /** The lead over the sink is looked at after each so many events. */
    private static final int STRIDE = 1000;

    private static final Duration POLL = Duration.ofMillis(100);

    /** Time enough for InfluxDB or a job to restart. */
    private static final Duration STUCK = Duration.ofSeconds(90);

    private final ArchiveStore store;
    private final KafkaSettings kafka;
    private final boolean quiet;

    /** A quiet one alerts no one. */
    public Replay(ArchiveStore store, KafkaSettings kafka, boolean quiet) {
        this.store = store;
        this.kafka = kafka;
        this.quiet = quiet;
    }

    /** Blocks until Kafka has every event, and tells the count as it grows. */
    public void publish(List<Importer.Imported> runs, long epoch, LongConsumer progress) {
        publishing(Flux.fromIterable(runs), epoch, progress).block();
    }

    /** Emits the count of records once Kafka has them all. A run that comes again gets the next epoch, and so replaces itself. */
    Mono<Long> publishing(Flux<Importer.Imported> runs, long epoch, LongConsumer progress) {
        return Mono.using(() -> new Cluster(kafka), cluster -> {
                    String topicId = cluster.topicId(Topic.TELEMETRY);
                    Queue<Importer.Imported> begun = new ConcurrentLinkedQueue<>();
                    Map<String, Long> epochs = new HashMap<>();
                    Flux<ProducerRecord<byte[], byte[]>> records = runs.doOnNext(begun::add)
                            .concatMap(
                                    run -> ArchiveRecords.finished(
                                            run.archive(),
                                            run.run(),
                                            epochs.merge(run.run(), epoch, (before, first) -> before + 1)),
                                    0)
                            .map(record -> Quiet.mark(record, quiet));
                    return send(records, new Lead(cluster))
                            .doOnNext(progress::accept)
                            .last()
                            .doOnNext(count -> begun.forEach(
                                    run -> store.markPublished(ArchiveStore.nameOf(run.archive()), topicId)));
                })
                .subscribeOn(Schedulers.boundedElastic());
    }

    /** Blocks until all that was published before is stored, however much live runs add meanwhile. */
    public void awaitStored() {
        try (Cluster cluster = new Cluster(kafka)) {
            for (Group group : Group.values()) {
                waitUntil(cluster.caughtUpToNow(group));
            }
        }
    }

    /** Emits the count as it grows, from 0. */
    private Flux<Long> send(Flux<ProducerRecord<byte[], byte[]>> records, Lead lead) {
        Flux<List<ProducerRecord<byte[], byte[]>>> held = records.buffer(STRIDE)
                .concatMap(
                        some -> lead.leavesRoom()
                                ? Mono.just(some)
                                : Mono.fromRunnable(() -> waitUntil(lead::leavesRoomNow))
                                        .subscribeOn(Schedulers.boundedElastic())
                                        .thenReturn(some),
                        0);
        return Sender.sendInBulk(kafka, held)
                .doOnNext(lead::sent)
                .scan(0L, (count, sent) -> count + sent.size())
                .onErrorMap(
                        KafkaException.class,
                        error -> Failure.unreachable(
                                "Kafka did not take the replay (" + Failure.reason(error) + ")", error));
    }

    private static void waitUntil(BooleanSupplier condition) {
        long deadline = System.nanoTime() + STUCK.toNanos();
        while (!condition.getAsBoolean() && Background.sleep(POLL)) {
            if (System.nanoTime() - deadline > 0) {
                throw Failure.unreachable("the pipeline has not taken in the replay for " + STUCK.toSeconds()
                        + " s; see 'pgtremor status'");
            }
        }
    }
}
