package dev.pgtremor.producers.publishing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.ArchiveWriter;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BacklogTest {
    private final FakeKafka kafka = new FakeKafka();
    private ArchiveStore store;

    @BeforeEach
    void open(@TempDir Path home) {
        store = new ArchiveStore(home);
    }

    @Test
    void anArchiveIsSentOnceToEachTopic() {
        TestRuns.record(store, "a");
        sendAll();
        sendAll();
        assertThat(kafka.sequenceNumbers()).containsExactly(0L, 1L, 2L);

        kafka.topicId = "second";
        sendAll();

        assertThat(kafka.sequenceNumbers()).containsExactly(0L, 1L, 2L, 0L, 1L, 2L);
        assertThat(kafka.log).noneMatch(record -> record.headers().lastHeader("quiet") != null);
    }

    @Test
    void aLiveRunIsLeftAloneAndOneThatWasKilledIsAbandoned() {
        try (ArchiveWriter live = TestRuns.begin(store, "a")) {
            sendAll();
            assertThat(kafka.log).isEmpty();
        }
        sendAll();

        assertThat(kafka.sequenceNumbers()).containsExactly(0L, 1L, 2L);
        assertThat(new String(kafka.log.get(2).value(), UTF_8)).contains("abandon");
    }

    @Test
    void anArchiveThatKafkaTookInPartGoesAgainFromItsStart() {
        TestRuns.record(store, "a");
        kafka.capacity = 2;
        Backlog backlog = sendAll();
        assertThat(backlog.waiting()).singleElement().matches(file -> !backlog.damaged(file));

        kafka.capacity = 9;
        backlog.sendAll();

        assertThat(kafka.sequenceNumbers()).containsExactly(0L, 1L, 0L, 1L, 2L);
    }

    @Test
    void aDamagedArchiveHoldsUpNoOther() throws IOException {
        TestRuns.record(store, "b");
        Path junk = Files.writeString(store.folder().resolve("a.jsonl"), "junk\n");
        Backlog backlog = sendAll();

        assertThat(backlog.waiting()).containsExactly(junk);
        assertThat(backlog.damaged(junk)).isTrue();
        assertThat(kafka.log).hasSize(3);
    }

    @Test
    void anExclusionGoesBeforeItsRun() {
        TestRuns.record(store, "a");
        store.exclusions().record(TestRuns.start("a"), true, 1);
        sendAll();

        assertThat(kafka.log)
                .extracting(ProducerRecord::topic)
                .startsWith(Topic.RUNS.topicName(), Topic.TELEMETRY.topicName());
    }

    private Backlog sendAll() {
        Backlog backlog = new Backlog(store, kafka);
        backlog.sendAll();
        return backlog;
    }
}
