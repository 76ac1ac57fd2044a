package dev.pgtremor.producers.replay;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.Receipt;
import dev.pgtremor.producers.publishing.ArchiveRecords;
import dev.pgtremor.producers.publishing.Backlog;
import dev.pgtremor.transport.Cluster;
import dev.pgtremor.transport.Group;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Quiet;
import dev.pgtremor.transport.Sender;
import dev.pgtremor.transport.Topic;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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

    private final ArchiveStore store;
    private final KafkaSettings kafka;
    private final boolean quiet;

    /** How each archive was last sent. */
    private final Map<Path, Receipt> sent = new ConcurrentHashMap<>();

    private final Map<String, Long> epochs = new ConcurrentHashMap<>();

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
                    Lead lead = new Lead(cluster);
                    Set<Path> begun = ConcurrentHashMap.newKeySet();
                    return send(
                                    runs.doOnNext(run -> begun.add(run.archive()))
                                            .concatMap(run -> begin(run, epoch), 0),
                                    lead)
                            .doOnNext(progress::accept)
                            .last()
                            .doOnNext(count -> begun.forEach(archive -> {
                                Receipt how = requireNonNull(sent.get(archive));
                                new Receipt(how.run(), how.epoch(), quiet, lead.lastRecords())
                                        .write(store, topicId, archive);
                            }));
                })
                .subscribeOn(Schedulers.boundedElastic());
    }

    /** Blocks until all that was published before is stored, however much live runs add meanwhile. */
    public void awaitStored() {
        try (Cluster cluster = new Cluster(kafka)) {
            awaitGroups(cluster);
            // The spike job drops a run that was held up half-way for a minute, as by an outage of InfluxDB.
            if (cluster.size(Topic.REJECTED) > 0) {
                Backlog backlog = Backlog.open(store, kafka);
                List<Path> withGaps =
                        backlog.withGaps().stream().filter(sent::containsKey).toList();
                if (!withGaps.isEmpty()) {
                    withGaps.forEach(backlog::send);
                    awaitGroups(cluster);
                }
            }
        }
    }

    /** Notes how the run is sent, for whoever has to finish it if this process dies. */
    private Flux<ProducerRecord<byte[], byte[]>> begin(Importer.Imported run, long leastEpoch) {
        long epoch = epochs.merge(run.run(), leastEpoch, (before, least) -> Math.max(before + 1, least));
        Receipt how = new Receipt(run.run(), epoch, quiet, List.of());
        how.write(store, Receipt.REPLAY_BEGUN, run.archive());
        sent.put(run.archive(), how);
        return ArchiveRecords.finished(run.archive(), run.run(), epoch).map(record -> Quiet.mark(record, quiet));
    }

    private static void awaitGroups(Cluster cluster) {
        for (Group group : Group.values()) {
            ProgressWatch.awaitZero(cluster.lagBehindNow(group), System::nanoTime);
        }
    }

    /** Emits the count as it grows, from 0. */
    private Flux<Long> send(Flux<ProducerRecord<byte[], byte[]>> records, Lead lead) {
        Flux<List<ProducerRecord<byte[], byte[]>>> held = records.buffer(STRIDE)
                .concatMap(
                        some -> lead.excess() == 0
                                ? Mono.just(some)
                                : Mono.fromRunnable(() -> ProgressWatch.awaitZero(lead::excessNow, System::nanoTime))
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
}
