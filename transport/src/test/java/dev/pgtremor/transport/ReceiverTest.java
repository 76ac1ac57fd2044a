package dev.pgtremor.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.MockConsumer;
import org.apache.kafka.clients.consumer.OffsetCommitCallback;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class ReceiverTest {
    private static final TopicPartition PARTITION = new TopicPartition(Topic.FINDINGS.topicName(), 0);

    private final List<Long> commits = new CopyOnWriteArrayList<>();
    private final MockConsumer<byte[], byte[]> consumer = new MockConsumer<>("earliest") {
        @Override
        public synchronized void commitAsync(OffsetCommitCallback callback) {
            commits.add(position(PARTITION));
        }
    };
    private final Receiver receiver = new Receiver(consumer, "test");

    @BeforeEach
    void deliverTwoRecords() {
        consumer.schedulePollTask(() -> {
            consumer.updateBeginningOffsets(Map.of(PARTITION, 0L));
            consumer.rebalance(List.of(PARTITION));
            for (int offset = 0; offset < 2; offset++) {
                consumer.addRecord(new ConsumerRecord<>(PARTITION.topic(), 0, offset, new byte[0], new byte[0]));
            }
        });
    }

    @AfterEach
    void close() {
        receiver.close();
        await().until(consumer::closed);
    }

    @Test
    void offsetsAreCommittedOnlyAfterTheEffectHasCompleted() {
        Sinks.Empty<Void> effect = Sinks.empty();
        Disposable running = receiver.consume(
                        List.of(Topic.FINDINGS), batch -> batch.isEmpty() ? Mono.never() : effect.asMono())
                .subscribe();
        await().until(() -> effect.currentSubscriberCount() == 1);
        assertThat(commits).containsExactly(0L);

        effect.tryEmitEmpty();

        await().untilAsserted(() -> assertThat(commits).containsExactly(0L, 2L));
        running.dispose();
    }

    @Test
    void aFailedEffectCommitsOnlyWhereTheGroupBegan() {
        Mono<Void> running =
                receiver.consume(List.of(Topic.FINDINGS), batch -> Mono.error(new IllegalStateException("away")));

        assertThatThrownBy(running::block).hasMessage("away");
        assertThat(commits).containsExactly(0L);
    }
}
