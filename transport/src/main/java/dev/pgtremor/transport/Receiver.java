package dev.pgtremor.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Kafka as a Flux. A KafkaConsumer belongs to one thread, so each subscription gets one of each. */
public final class Receiver {
    private static final Duration POLL = Duration.ofSeconds(5);

    /** A few events, as from a live run, are committed only with this many batches: a commit costs the broker as much as they do. */
    private static final int TRICKLES_PER_COMMIT = 10;

    private static final int LARGEST_TRICKLE = 20;

    /** Longer than a live run is silent. */
    private static final Duration POLL_WHILE_UNCOMMITTED = Duration.ofMillis(1500);

    private final Consumer<byte[], byte[]> consumer;
    private final Scheduler thread;

    /** Batches whose effect has completed. Touched on that thread alone. */
    private int uncommitted;

    Receiver(Consumer<byte[], byte[]> consumer, String name) {
        this.consumer = consumer;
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
        settings.put("max.poll.interval.ms", String.valueOf(Integer.MAX_VALUE));
        settings.putAll(Map.of("group.id", group, "group.instance.id", member));
        return Mono.using(
                () -> new Receiver(consumer(settings), group),
                receiver -> receiver.consume(topics, effect),
                Receiver::close);
    }

    /** Every record of some topics that was published at or after an epoch time, in no group. Never completes. */
    public static Flux<ConsumerRecord<byte[], byte[]>> since(KafkaSettings kafka, List<Topic> topics, long timeMs) {
        return follow(
                kafka,
                consumer -> topics.stream()
                        .flatMap(topic -> partitions(consumer, topic).stream())
                        .toList(),
                timeMs);
    }

    /** Every record with one key, from the first that the topic still holds. Never completes. */
    public static Flux<ConsumerRecord<byte[], byte[]>> ofKey(KafkaSettings kafka, Topic topic, String key) {
        return ofKey(kafka, topic, key, 0);
    }

    /** Every record with one key that is published from now on, whatever anyone's clock says. Never completes. */
    public static Flux<ConsumerRecord<byte[], byte[]>> newOfKey(KafkaSettings kafka, Topic topic, String key) {
        return ofKey(kafka, topic, key, Long.MAX_VALUE);
    }

    private static Flux<ConsumerRecord<byte[], byte[]>> ofKey(
            KafkaSettings kafka, Topic topic, String key, long sinceMs) {
        byte[] bytes = key.getBytes(UTF_8);
        return follow(kafka, consumer -> List.of(partitionOf(consumer, topic, bytes)), sinceMs)
                .filter(record -> Arrays.equals(record.key(), bytes));
    }

    /** The last few records of each of a topic's partitions. Blocks, and fails if Kafka does not answer. */
    public static List<ConsumerRecord<byte[], byte[]>> latest(KafkaSettings kafka, Topic topic, int count) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (TopicScan scan = new TopicScan(kafka)) {
            scan.last(topic, count, records::add);
        }
        return records;
    }

    /** The values that can be read. Rejecting the others is for the topic's own consumers. */
    public static <T> Flux<T> decoded(Flux<ConsumerRecord<byte[], byte[]>> records, Class<T> type) {
        return records.concatMap(record -> Mono.justOrEmpty(read(record.value(), type)));
    }

    /** One record's value, unless it is missing or cannot be read as this type. */
    public static <T> Optional<T> read(byte @Nullable [] value, Class<T> type) {
        try {
            return Optional.of(Codec.decode(requireNonNullElse(value, new byte[0]), type));
        } catch (UnreadableException e) {
            return Optional.empty();
        }
    }

    static Consumer<byte[], byte[]> consumer(Properties settings) {
        return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    private static Flux<ConsumerRecord<byte[], byte[]>> follow(
            KafkaSettings kafka, Function<Consumer<?, ?>, List<TopicPartition>> partitions, long sinceMs) {
        return Flux.using(
                () -> new Receiver(consumer(kafka.consumer()), "follower"),
                receiver -> receiver.run(() -> receiver.seek(partitions.apply(receiver.consumer), sinceMs))
                        .thenMany(receiver.poll().repeat().flatMapIterable(batch -> batch, 1)),
                Receiver::close);
    }

    private static TopicPartition partitionOf(Consumer<?, ?> consumer, Topic topic, byte[] key) {
        int count = partitions(consumer, topic).size();
        return new TopicPartition(topic.topicName(), BuiltInPartitioner.partitionForKey(key, count));
    }

    static List<TopicPartition> partitions(Consumer<?, ?> consumer, Topic topic) {
        return consumer.partitionsFor(topic.topicName()).stream()
                .map(info -> new TopicPartition(info.topic(), info.partition()))
                .toList();
    }

    Mono<Void> consume(List<Topic> topics, Function<List<ConsumerRecord<byte[], byte[]>>, Mono<Void>> effect) {
        List<String> names = topics.stream().map(Topic::topicName).toList();
        Mono<Void> round = poll().flatMap(batch -> {
            int size = batch.size();
            boolean trickle = size <= LARGEST_TRICKLE
                    && batch.stream().allMatch(record -> record.topic().equals(Topic.TELEMETRY.topicName()));
            return effect.apply(batch).then(run(() -> commit(size, trickle)));
        });
        return run(() -> consumer.subscribe(names, new CommitOnAssignment()))
                .thenMany(round.repeat())
                .then();
    }

    private void commit(int records, boolean trickle) {
        uncommitted += Math.min(1, records);
        if (uncommitted >= (trickle && records > 0 ? TRICKLES_PER_COMMIT : 1)) {
            commitPositions();
        }
    }

    /** The offsets carry their leader epoch. By that, a consumer later finds where a log that lost its end diverges. */
    private void commitPositions() {
        uncommitted = 0;
        // Without another try, a commit that failed at the end of a run would show as lag until the next run.
        consumer.commitAsync((offsets, error) -> uncommitted += error == null ? 0 : 1);
    }

    private void seek(List<TopicPartition> partitions, long timeMs) {
        Map<TopicPartition, Long> times =
                partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> timeMs));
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
                        consumer.poll(uncommitted > 0 ? POLL_WHILE_UNCOMMITTED : POLL)
                                .forEach(batch::add);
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

    /** Commits where a new group begins, so that Kafka knows of the group even if its first effect never completes. */
    private final class CommitOnAssignment implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            partitions.forEach(consumer::position);
            commitPositions();
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
    }

    void close() {
        thread.schedule(() -> {
            try {
                consumer.close(CloseOptions.timeout(Duration.ofSeconds(1)));
            } finally {
                thread.dispose();
            }
        });
    }
}
