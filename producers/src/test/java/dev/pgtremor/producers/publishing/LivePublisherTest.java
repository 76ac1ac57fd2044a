package dev.pgtremor.producers.publishing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.ArchiveWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LivePublisherTest {
    private final FakeKafka kafka = new FakeKafka();
    private final List<String> notes = new CopyOnWriteArrayList<>();
    private ArchiveStore store;
    private ArchiveWriter archive;
    private CompletableFuture<Void> publishing;

    @BeforeEach
    void beginARunOfWhichKafkaTakesOneEvent(@TempDir Path home) {
        store = new ArchiveStore(home);
        kafka.capacity = 1;
        archive = TestRuns.begin(store, "a");
        publishing = new LivePublisher(() -> Optional.of(kafka), store, false, notes::add)
                .publish(archive, "a")
                .toFuture();
        await().until(() -> kafka.refusals > 0);
    }

    @AfterEach
    void close() {
        archive.close();
    }

    @Test
    void afterAnOutageItGoesOnFromWhatWasAcknowledged() {
        kafka.capacity = 9;
        endOnceKafkaHas(2);

        assertThat(kafka.sequenceNumbers()).containsExactly(0L, 1L, 2L);
        assertThat(new Backlog(store, kafka).waiting()).isEmpty();
        assertThat(notes).singleElement().asString().contains("Kafka failed (refused)");
    }

    @Test
    void aNewTopicGetsTheRunFromItsStart() {
        kafka.topicId = "second";
        kafka.capacity = 9;
        endOnceKafkaHas(3);

        assertThat(kafka.sequenceNumbers()).containsExactly(0L, 0L, 1L, 2L);
    }

    @Test
    void aLogThatLostItsEndGetsTheRunFromItsStart() {
        kafka.capacity = 0;
        kafka.truncate(0);
        int refusals = kafka.refusals;
        await().until(() -> kafka.refusals > refusals);
        kafka.capacity = 9;
        endOnceKafkaHas(1);

        assertThat(kafka.sequenceNumbers()).containsExactly(0L, 1L, 2L);
    }

    @Test
    void whatKafkaLacksAtTheEndIsLeftToTheBacklog() {
        endOnceKafkaHas(1);

        assertThat(new Backlog(store, kafka).waiting()).containsExactly(archive.file());
    }

    private void endOnceKafkaHas(int records) {
        await().until(() -> kafka.log.size() >= records);
        TestRuns.end(archive, "a");
        assertThat(publishing).succeedsWithin(Duration.ofSeconds(20));
        archive.close();
    }
}
