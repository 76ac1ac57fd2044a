package dev.pgtremor.transport;

import dev.pgtremor.core.Failure;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TopicExistsException;

/** The administrative client: topics, offsets and consumer groups. Every method blocks, and fails if Kafka does not answer. */
public final class Cluster implements AutoCloseable {
    private final KafkaSettings kafka;
    private final Admin admin;

    public Cluster(KafkaSettings kafka) {
        this.kafka = kafka;
        ProtocolProbe.check(kafka);
        try {
            admin = Admin.create(kafka.admin());
        } catch (KafkaException | NumberFormatException e) {
            throw KafkaErrors.of(kafka, e);
        }
    }

    /** Whether a failure of one of these methods was only that no answer came. */
    public static boolean timedOut(Failure failure) {
        return Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(org.apache.kafka.common.errors.TimeoutException.class::isInstance);
    }

    /** Makes those topics that are missing. */
    public void createTopics() {
        Set<String> existing = get(admin.listTopics().names());
        List<NewTopic> missing = Stream.of(Topic.values())
                .filter(topic -> !existing.contains(topic.topicName()))
                .map(topic -> new NewTopic(topic.topicName(), Optional.of(topic.partitions()), Optional.empty())
                        .configs(topic.settings()))
                .toList();
        for (KafkaFuture<Void> made : admin.createTopics(missing).values().values()) {
            try {
                get(made);
            } catch (Failure e) {
                // The jobs and the sinks may start at the same moment.
                if (e.getCause() == null || !(e.getCause().getCause() instanceof TopicExistsException)) {
                    throw e;
                }
            }
        }
    }

    /** Changes when the topic is made anew, which voids whatever was noted about its contents. */
    public String topicId(Topic topic) {
        Uuid id = describe(List.of(topic)).iterator().next().topicId();
        return new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits()).toString();
    }

    /**
     * How many records the groups have yet to commit. A group's input is measured only after those upstream of it were
     * found done, so 0 means that all that was published before the call is stored.
     */
    public long lag() {
        return Stream.of(Group.values()).mapToLong(this::lag).sum();
    }

    public long lag(Group group) {
        return lag(group.id(), group.topics());
    }

    public long lag(String group, List<Topic> topics) {
        Map<TopicPartition, Long> ends = offsets(topics, OffsetSpec.latest());
        return behind(group, offsets(topics, OffsetSpec.earliest()), ends);
    }

    /** The consumer groups that have a member now, by their ids. The jobs assign themselves, and are never among them. */
    public Set<String> activeGroups() {
        return get(admin.listGroups().valid()).stream()
                .filter(group -> group.groupState()
                        .filter(state -> state != GroupState.EMPTY && state != GroupState.DEAD)
                        .isPresent())
                .map(GroupListing::groupId)
                .collect(Collectors.toSet());
    }

    /** Whether a group has ever committed in its topics. */
    public boolean hasCommitted(Group group) {
        return !committed(group.id()).isEmpty();
    }

    /** A group's offsets in a topic, by partition. Those in which it has never committed are missing. */
    public Map<Integer, Long> committed(Group group, Topic topic) {
        return committed(group.id(), topic);
    }

    public Map<Integer, Long> committed(String group, Topic topic) {
        return committed(group).entrySet().stream()
                .filter(offset -> offset.getKey().topic().equals(topic.topicName()))
                .collect(Collectors.toMap(offset -> offset.getKey().partition(), Map.Entry::getValue));
    }

    /** A test of whether a group has committed all that its topics hold now. */
    public BooleanSupplier caughtUpToNow(Group group) {
        LongSupplier lag = lagBehindNow(group);
        return () -> lag.getAsLong() == 0;
    }

    /** Measures how many of the records that a group's topics hold now it has yet to commit. */
    public LongSupplier lagBehindNow(Group group) {
        Map<TopicPartition, Long> ends = offsets(group.topics(), OffsetSpec.latest());
        Map<TopicPartition, Long> starts = offsets(group.topics(), OffsetSpec.earliest());
        return () -> behind(group.id(), starts, ends);
    }

    private long behind(String group, Map<TopicPartition, Long> starts, Map<TopicPartition, Long> ends) {
        Map<TopicPartition, Long> positions = committed(group);
        starts.forEach((partition, start) -> positions.merge(partition, start, Math::max));
        return ends.entrySet().stream()
                .mapToLong(end -> Math.max(0, end.getValue() - positions.getOrDefault(end.getKey(), 0L)))
                .sum();
    }

    private Map<TopicPartition, Long> committed(String group) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        get(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
                .forEach((partition, done) ->
                        offsets.compute(partition, (same, none) -> done == null ? null : done.offset()));
        return offsets;
    }

    /** How many records a topic holds. */
    public long size(Topic topic) {
        return sum(offsets(List.of(topic), OffsetSpec.latest())) - sum(offsets(List.of(topic), OffsetSpec.earliest()));
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }

    private static long sum(Map<TopicPartition, Long> offsets) {
        return offsets.values().stream().mapToLong(Long::longValue).sum();
    }

    private Collection<TopicDescription> describe(List<Topic> topics) {
        return get(admin.describeTopics(topics.stream().map(Topic::topicName).toList())
                        .allTopicNames())
                .values();
    }

    private Map<TopicPartition, Long> offsets(List<Topic> topics, OffsetSpec which) {
        Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
        describe(topics)
                .forEach(topic -> topic.partitions()
                        .forEach(info -> wanted.put(new TopicPartition(topic.name(), info.partition()), which)));
        Map<TopicPartition, Long> offsets = new HashMap<>();
        get(admin.listOffsets(wanted).all()).forEach((partition, info) -> offsets.put(partition, info.offset()));
        return offsets;
    }

    private <T> T get(KafkaFuture<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw KafkaErrors.of(kafka, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw KafkaErrors.of(kafka, e);
        }
    }
}
