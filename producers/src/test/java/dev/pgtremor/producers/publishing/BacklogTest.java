package dev.pgtremor.producers.publishing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.results.Note;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.ArchiveWriter;
import dev.pgtremor.producers.archive.Receipt;
import dev.pgtremor.transport.Gap;
import dev.pgtremor.transport.Position;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;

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
        assertThat(kafka.log).noneMatch(BacklogTest::quiet);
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

    @Test
    void eachVersionOfANoteIsSentOnceToEachTopic() {
        Note first = store.notes().record(TestRuns.start("a"), "first", 1);
        Backlog backlog = sendAll();
        backlog.sendAll();
        Note second = store.notes().record(TestRuns.start("a"), "second", 1);
        backlog.sendAll();
        sendAll();
        kafka.topicId = "second";
        sendAll();

        assertThat(kafka.log)
                .extracting(record -> Codec.decode(record.value(), Snapshot.class))
                .containsExactly(first, second, second);
    }

    @Test
    void aRunWithAReportedGapGoesAgainOnceUnderANewEpochWithItsAlerts() {
        TestRuns.record(store, "a");
        TestRuns.record(store, "b");
        sendAll();
        kafka.gaps.addAll(List.of(new Gap("a", 0, 1), new Gap("of-another-home", 0, 0)));
        Backlog backlog = new Backlog(store, kafka);
        assertThat(backlog.withGaps()).containsExactly(store.find("a").orElseThrow());
        assertThat(backlog.reportedGaps()).isEqualTo(2);

        backlog.sendAll();
        sendAll();

        assertThat(kafka.positions().subList(6, kafka.log.size()))
                .hasSize(3)
                .allMatch(at -> at.run().equals("a") && at.epoch() > 0);
        assertThat(kafka.log).noneMatch(BacklogTest::quiet);
        assertThat(backlog.withGaps()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aRunWhoseTailOrWholeIsLostGoesAgainThoughOtherRecordsHaveItsOffsets(int kept) {
        TestRuns.record(store, "a");
        sendAll();
        kafka.truncate(kept);
        kafka.send(Flux.range(0, 5).map(seq -> new Position("other", seq, 0).carrying(new byte[0])))
                .blockLast();

        sendAll();
        sendAll();

        assertThat(kafka.positions())
                .filteredOn(at -> at.epoch() > 0)
                .extracting(Position::seq)
                .containsExactly(0L, 1L, 2L);
    }

    @Test
    void aLiveRunsGapIsFilledWhileItGoesOn() {
        try (ArchiveWriter live = TestRuns.begin(store, "a")) {
            kafka.gaps.add(new Gap("a", 0, 1));
            sendAll().sendAll();

            assertThat(kafka.positions()).containsExactly(new Position("a", 1, 0));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anInterruptedReplayIsFinishedAsItWasBegun(boolean quiet) {
        TestRuns.record(store, "a");
        sendAll();
        long epoch = System.currentTimeMillis();
        new Receipt("a", epoch, quiet, List.of())
                .write(store, Receipt.REPLAY_BEGUN, store.find("a").orElseThrow());
        kafka.gaps.add(new Gap("a", epoch, 2));

        sendAll();

        assertThat(kafka.log.subList(3, kafka.log.size()))
                .hasSize(3)
                .allMatch(record ->
                        quiet(record) == quiet && Position.in(record.headers()).epoch() > epoch);
    }

    @Test
    void anEmptyReceiptOfTheFirstReleaseStillCounts() {
        TestRuns.record(store, "a");
        store.markPublished("a", kafka.topicId);

        assertThat(sendAll().waiting()).isEmpty();
        assertThat(kafka.log).isEmpty();
    }

    private static boolean quiet(ProducerRecord<byte[], byte[]> record) {
        return record.headers().lastHeader("quiet") != null;
    }

    private Backlog sendAll() {
        Backlog backlog = new Backlog(store, kafka);
        backlog.sendAll();
        return backlog;
    }
}
