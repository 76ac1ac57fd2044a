package dev.pgtremor.transport;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Kafka as a Flux. A KafkaConsumer belongs to one thread, so each subscription gets one of each. */
public final class Receiver {
    private static final Duration POLL = Duration.ofSeconds(5);

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Scheduler thread;

    private Receiver(Properties settings, String name) {
        consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        thread = Schedulers.newBoundedElastic(1, Integer.MAX_VALUE, name, Integer.MAX_VALUE, true);
    }

    /**
     * Hands each batch to an effect, and commits its offsets only once the effect has completed: at least once.
     * Never completes. When nothing comes, the effect gets an empty batch every few seconds.
     *
     * @param member a name that stays the same across restarts, so that the group need not wait for a dead member
     */
    public static Mono<Void> process(
            KafkaSettings kafka,
            String group,
            String member,
            List<Topic> topics,
            Function<List<ConsumerRecord<byte[], byte[]>>, Mono<Void>> effect) {
        Properties settings = kafka.consumer();
        // An effect may wait out a long outage of its target, and that is no reason to leave the group.
        settings.putAll(Map.of(
                "group.id",
                group,
                "group.instance.id",
                member,
                "max.poll.interval.ms",
                String.valueOf(Integer.MAX_VALUE)));
        return Mono.using(
                () -> new Receiver(settings, group), receiver -> receiver.consume(topics, effect), Receiver::close);
    }

    /** Every record of a topic that was published at or after an epoch time, in no group. Never completes. */
    public static Flux<ConsumerRecord<byte[], byte[]>> since(KafkaSettings kafka, Topic topic, long timeMs) {
        return Flux.using(
                () -> new Receiver(kafka.consumer(), topic.topicName()),
                receiver -> receiver.run(() -> receiver.seek(topic, timeMs))
                        .thenMany(receiver.poll().repeat().flatMapIterable(batch -> batch, 1)),
                Receiver::close);
    }

    private Mono<Void> consume(List<Topic> topics, Function<List<ConsumerRecord<byte[], byte[]>>, Mono<Void>> effect) {
        List<String> names = topics.stream().map(Topic::topicName).toList();
        Mono<Void> commit = run(consumer::commitAsync);
        Mono<Void> round = poll().flatMap(batch ->
                batch.isEmpty() ? effect.apply(batch) : effect.apply(batch).then(commit));
        return run(() -> consumer.subscribe(names)).thenMany(round.repeat()).then();
    }

    private void seek(Topic topic, long timeMs) {
        Map<TopicPartition, Long> times = new HashMap<>();
        consumer.partitionsFor(topic.topicName())
                .forEach(info -> times.put(new TopicPartition(info.topic(), info.partition()), timeMs));
        consumer.assign(times.keySet());
        Map<TopicPartition, Long> ends = consumer.endOffsets(times.keySet());
        Map<TopicPartition, OffsetAndTimestamp> found = consumer.offsetsForTimes(times);
        ends.forEach((partition, end) -> {
            OffsetAndTimestamp first = found.get(partition);
            consumer.seek(partition, first == null ? end : first.offset());
        });
    }

    private Mono<List<ConsumerRecord<byte[], byte[]>>> poll() {
        return Mono.fromCallable(() -> {
                    List<ConsumerRecord<byte[], byte[]>> batch = new ArrayList<>();
                    try {
                        consumer.poll(POLL).forEach(batch::add);
                    } catch (InterruptException cancelled) {
                        // Cancelling interrupts this thread. Clear the flag, or closing the consumer would fail too.
                        Thread.interrupted();
                    }
                    return batch;
                })
                .subscribeOn(thread);
    }

    private Mono<Void> run(Runnable step) {
        return Mono.<Void>fromRunnable(step).subscribeOn(thread);
    }

    private void close() {
        thread.schedule(() -> {
            try {
                consumer.close(CloseOptions.timeout(Duration.ofSeconds(1)));
            } finally {
                thread.dispose();
            }
        });
    }
}
