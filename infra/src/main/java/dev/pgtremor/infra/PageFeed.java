package dev.pgtremor.infra;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.dashboards.PageServer;
import dev.pgtremor.dashboards.RunArchive;
import dev.pgtremor.transport.Backoff;
import dev.pgtremor.transport.KafkaSettings;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Receiver;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** The topics as the page's two kinds of stream. */
public final class PageFeed {
    private static final List<Topic> TOPICS = List.of(Topic.RUNS, Topic.FINDINGS);

    private PageFeed() {}

    /** Starts the page on what the topics hold, and all that comes. */
    public static PageServer serve(KafkaSettings kafka, PortChoice port) throws IOException {
        return serve(kafka, port, RunArchive.NONE);
    }

    /** The same, and on the runs of an archive. */
    static PageServer serve(KafkaSettings kafka, PortChoice port, RunArchive archive) throws IOException {
        return new PageServer(
                port.choose(),
                (onDeleted, onCaughtUp) -> Flux.defer(() -> snapshots(kafka, onDeleted, onCaughtUp))
                        .subscribeOn(Schedulers.boundedElastic())
                        .retryWhen(Backoff.forever("read for the page")),
                run -> Receiver.decoded(Receiver.ofKey(kafka, Topic.TELEMETRY, run), Event.class),
                archive);
    }

    /** Blocks while it looks up where the topics end. */
    private static Flux<Snapshot> snapshots(KafkaSettings kafka, Consumer<String> onDeleted, Runnable onCaughtUp) {
        Map<TopicPartition, Long> unread = new HashMap<>();
        TOPICS.forEach(topic ->
                Receiver.latest(kafka, topic, 1).forEach(last -> unread.put(partitionOf(last), last.offset())));
        Runnable checkCaughtUp = () -> {
            if (unread.isEmpty()) {
                onCaughtUp.run();
            }
        };
        checkCaughtUp.run();
        return Receiver.since(kafka, TOPICS, 0).concatMap(record -> {
            Order.deletionIn(record).ifPresent(onDeleted);
            unread.computeIfPresent(partitionOf(record), (partition, last) -> record.offset() < last ? last : null);
            return Receiver.decoded(Flux.just(record), Snapshot.class).doOnComplete(checkCaughtUp);
        });
    }

    private static TopicPartition partitionOf(ConsumerRecord<?, ?> record) {
        return new TopicPartition(record.topic(), record.partition());
    }
}
