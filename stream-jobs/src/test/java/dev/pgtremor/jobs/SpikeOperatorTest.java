package dev.pgtremor.jobs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.StoredShape;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.runs.RunAnalysis;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Rejection;
import java.io.InputStream;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.state.memory.MemCheckpointStreamFactory;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFinalizer;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.junit.jupiter.api.Test;

class SpikeOperatorTest extends SpikeOperatorHarness {
    @Test
    void duplicatesAndAPublisherThatStartsOverChangeNothingAndAreNoGap() throws Exception {
        send(events.subList(0, 20), 0);
        send(events, 0);
        send(events, 0);

        assertThat(snapshots()).isEqualTo(expected(0));
        assertThat(gaps()).isEmpty();
        assertThat(counts())
                .containsEntry("events", (long) events.size())
                .containsEntry("duplicates", 20L + events.size())
                .containsEntry(
                        "findings",
                        expected(0).stream().filter(Finding.class::isInstance).count())
                .containsEntry("gaps", 0L);
    }

    @Test
    void theRunInThePinnedSavepointIsReadWithItsOpenEpisode() throws Exception {
        byte[] savepoint;
        try (InputStream in = Recordings.class.getResourceAsStream("/format-1/savepoints/spikes/_metadata")) {
            savepoint = in.readAllBytes();
        }
        int start = new String(savepoint, ISO_8859_1).indexOf("{\"v\":1,\"epoch\":0,\"next_seq\":45") - Integer.BYTES;

        RunState run = new StateSerializer<>(RunState.class)
                .deserialize(new DataInputDeserializer(savepoint, start, savepoint.length - start));

        assertThat(run.nextSeq).isEqualTo(45);
        assertThat(run.analysis.cutShort())
                .filteredOn(Finding.class::isInstance)
                .extracting("id")
                .containsExactly("20261225-101142-451284.client.9000");
    }

    @Test
    void theStoredFormIsThatOfItsVersionAndALaterOneIsRefused() {
        StoredShape.assertPinned("spike-job", RunState.VERSION, RunState.Stored.class, RunAnalysis.class);
        assertThatThrownBy(() -> Codec.decode("{\"v\":1,\"state_version\":99}".getBytes(UTF_8), RunState.class))
                .hasMessageContaining("state version 99");
    }

    @Test
    void eventsThatComeWhileACheckpointIsBeingWrittenStayOutOfIt() throws Exception {
        send(events.subList(0, 20), 1);
        OperatorSnapshotFutures checkpoint = job.getOperator()
                .snapshotState(
                        1,
                        1,
                        CheckpointOptions.forCheckpointWithDefaultLocation(),
                        new MemCheckpointStreamFactory(1 << 20));
        send(events.subList(20, events.size()), 1);

        restart(OperatorSnapshotFinalizer.create(checkpoint).getJobManagerOwnedState(), 1);
        send(events.subList(20, events.size()), 1);

        assertThat(snapshots()).containsExactlyInAnyOrderElementsOf(newest(events));
    }

    @Test
    void aCheckpointInMidEpisodeCarriesItOn() throws Exception {
        send(events.subList(0, 20), 0);
        assertThat(snapshots()).last().extracting("state").isEqualTo(Finding.State.OPEN);
        int before = snapshots().size();

        restart(job.snapshot(1, 1), 1);
        send(events.subList(20, events.size()), 0);

        assertThat(snapshots()).isEqualTo(expected(before));
    }

    @Test
    void aNewEpochEmitsTheRunAgainUnderTheSameIds() throws Exception {
        send(events, 0);
        job.getOutput().clear();
        send(events, 1);

        assertThat(snapshots()).containsExactlyInAnyOrderElementsOf(newest(events));
    }

    @Test
    void anUnreadableRecordIsRejectedAndLeavesNoGap() throws Exception {
        send(events.subList(0, 5), 0);
        job.processElement(new Incoming("tpcb-faults", 5, 0, false, 0, "here", "garbage".getBytes(UTF_8)), 0);
        send(events.subList(6, events.size()), 0);

        assertThat(job.extractOutputValues())
                .filteredOn(record -> record.topic().equals("pgtremor.rejected"))
                .singleElement()
                .satisfies(record -> assertThat(
                                Codec.decode(record.value(), Rejection.class).content())
                        .isEqualTo("garbage"));
        assertThat(counts()).containsEntry("rejected", 1L).containsEntry("gaps", 0L);
        assertThat(lastResult().status()).isEqualTo(RunStatus.COMPLETE);
    }

    @Test
    void aDetectorThatThrowsCostsNoRecordAndTheRunStillGetsItsResult() throws Exception {
        send(events.subList(0, 10), 0);
        // A stddev that is no number cannot be put into the spike's message.
        Event calm = events.get(10);
        Interval broken = Interval.of(9, 10, 1, 5000.0, Double.NaN);
        send(
                List.of(new Event(
                        calm.run(), 10, calm.timeMs(), calm.source(), calm.experiment(), calm.variant(), broken)),
                0);
        send(events.subList(11, events.size()), 0);

        assertThat(job.extractOutputValues()).extracting(Outgoing::topic).doesNotContain("pgtremor.rejected");
        assertThat(snapshots())
                .filteredOn(Finding.class::isInstance)
                .extracting("kind")
                .doesNotContain(Finding.Kind.SPIKE);
        assertThat(counts()).containsEntry("analysisWarnings", 1L);
        assertThat(lastResult().status()).isEqualTo(RunStatus.COMPLETE);
    }

    @Test
    void aSilentRunIsGivenUpAndMayComeBack() throws Exception {
        send(events.subList(0, 20), 0);
        job.setProcessingTime(MINUTE_MS - 1);
        assertThat(lastResult().status()).isEqualTo(RunStatus.RUNNING);

        job.setProcessingTime(MINUTE_MS + 1);
        assertThat(lastResult())
                .isEqualTo(Recordings.report(events.subList(0, 20)).result());
        assertThat(lastResult().status()).isEqualTo(RunStatus.INCOMPLETE);
        assertThat(counts()).containsEntry("lostRuns", 1L);

        send(events.subList(20, 21), 0);
        assertThat(lastResult().status()).isEqualTo(RunStatus.RUNNING);
    }

    @Test
    void theJobsOwnAbsenceDoesNotMakeARunLost() throws Exception {
        send(events.subList(0, 20), 0);
        restart(job.snapshot(1, 1), 30 * MINUTE_MS);
        assertThat(snapshots()).isEmpty();

        job.setProcessingTime(32 * MINUTE_MS);
        assertThat(lastResult().status()).isEqualTo(RunStatus.INCOMPLETE);
    }

    @Test
    void aFinishedRunsStateExpires() throws Exception {
        send(events, 0);
        job.setProcessingTime(2 * MINUTE_MS);
        assertThat(job.numKeyedStateEntries()).isEqualTo(1);

        job.setProcessingTime(SpikeOperator.ENDED_FORGOTTEN_AFTER.toMillis() + 1);
        assertThat(job.numKeyedStateEntries() + job.numProcessingTimeTimers()).isZero();
    }

    @Test
    void anAbandonedRunEndsAtOnceUnlessTheJobHasHeardMoreOfIt() throws Exception {
        send(events.subList(0, 20), 0);

        order(Order.Kind.ABANDON, 10);
        assertThat(lastResult().status()).isEqualTo(RunStatus.RUNNING);

        order(Order.Kind.ABANDON, 20);
        assertThat(lastResult())
                .isEqualTo(Recordings.report(events.subList(0, 20)).result());
    }

    @Test
    void aDeletedRunLeavesNoStateAndNoOpenFindingAndTheOrderGoesOnBehindIt() throws Exception {
        send(events.subList(0, 20), 0);
        job.getOutput().clear();

        order(Order.Kind.DELETE, 0);

        assertThat(job.extractOutputValues())
                .extracting(record -> record.topic() + (record.order() ? " order" : ""))
                .containsExactly("pgtremor.findings", "pgtremor.runs", "pgtremor.runs order");
        assertThat(job.numKeyedStateEntries() + job.numProcessingTimeTimers()).isZero();
    }

    @Property(seed = "5", tries = 60)
    void noDamageToARecordThatLeavesItJsonFailsTheJob(@ForAll long seed) throws Exception {
        restart(null, 1);
        Random random = new Random(seed);
        for (Event event : events) {
            String json = new String(Codec.encode(event), UTF_8);
            List<MatchResult> values = Pattern.compile("(?<=\":)(\"[^\"]*\"|[\\w.]+)")
                    .matcher(json)
                    .results()
                    .toList();
            MatchResult hit = values.get(random.nextInt(values.size()));
            String damage =
                    List.of("null", "-1", "1e308", "\"NaN\"", "[null]", "{}").get(random.nextInt(6));
            String sent =
                    random.nextInt(4) > 0 ? json : json.substring(0, hit.start()) + damage + json.substring(hit.end());
            job.processElement(new Incoming(event.run(), event.seq(), 0, false, 0, "here", sent.getBytes(UTF_8)), 0);
        }
        job.setProcessingTime(2 * MINUTE_MS);
        restart(job.snapshot(1, 1), 1);

        send(events, 1);

        assertThat(snapshots()).containsExactlyInAnyOrderElementsOf(newest(events));
        stop();
    }
}
