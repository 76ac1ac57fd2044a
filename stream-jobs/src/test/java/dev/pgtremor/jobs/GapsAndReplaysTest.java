package dev.pgtremor.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.transport.Gap;
import dev.pgtremor.transport.Order;
import org.junit.jupiter.api.Test;

class GapsAndReplaysTest extends SpikeOperatorHarness {
    @Test
    void aGapIsReportedOnceAndSendingTheRunAgainHealsIt() throws Exception {
        send(events.subList(0, 10), 0);
        send(events.subList(25, 40), 0);
        assertThat(gaps()).containsExactly(new Gap("tpcb-faults", 0, 10));
        assertThat(counts())
                .containsEntry("gaps", 1L)
                .containsEntry("droppedAfterGap", 15L)
                .containsEntry("duplicates", 0L)
                .containsEntry("rejected", 0L);
        int before = snapshots().size();

        restart(job.snapshot(1, 1), 1);
        send(events.subList(40, events.size()), 0);
        send(events, 0);

        assertThat(gaps()).isEmpty();
        assertThat(snapshots()).isEqualTo(expected(before));
        assertThat(job.extractOutputValues()).noneMatch(Outgoing::quiet);
    }

    @Test
    void aRunWhoseStartIsMissingIsAGapThatIsForgottenInTime() throws Exception {
        send(events.subList(5, 20), 0);
        send(events.subList(5, 20), 3);
        send(events.subList(20, 30), 0);
        assertThat(gaps()).containsExactly(new Gap("tpcb-faults", 0, 0), new Gap("tpcb-faults", 3, 0));

        job.setProcessingTime(SpikeOperator.ENDED_FORGOTTEN_AFTER.toMillis() + 1);
        assertThat(job.numKeyedStateEntries() + job.numProcessingTimeTimers()).isZero();
    }

    @Test
    void anOrderToAbandonShowsThatTheLastEventsAreMissing() throws Exception {
        send(events.subList(0, 10), 0);
        order(Order.Kind.ABANDON, 20);

        assertThat(gaps()).containsExactly(new Gap("tpcb-faults", 0, 10));
        assertThat(lastResult().status()).isEqualTo(RunStatus.RUNNING);
    }

    @Test
    void aReplayThatBreaksOffEmitsNothingButAGap() throws Exception {
        send(events, 0);
        job.getOutput().clear();

        send(events.subList(0, 40), 1);
        job.setProcessingTime(2 * MINUTE_MS);

        assertThat(snapshots()).isEmpty();
        assertThat(gaps()).containsExactly(new Gap("tpcb-faults", 1, 40));
        assertThat(job.numKeyedStateEntries() + job.numProcessingTimeTimers()).isZero();
    }

    @Test
    void whatAReplayHoldsBackOutlivesARestart() throws Exception {
        send(events.subList(0, 40), 1);
        restart(job.snapshot(1, 1), 1);
        send(events.subList(40, events.size()), 1);

        assertThat(snapshots()).containsExactlyInAnyOrderElementsOf(newest(events));
    }

    @Test
    void aReplayOfAnArchiveWithNoEndIsWholeAtItsOrderToAbandon() throws Exception {
        send(events.subList(0, 50), 1);
        send(events.subList(0, 20), 2);
        byte[] order = Codec.encode(new Order(Order.Kind.ABANDON, "tpcb-faults", "default"));
        job.processElement(new Incoming("tpcb-faults", 20, 2, false, 0, "here", order, true), 0);
        job.setProcessingTime(2 * MINUTE_MS);

        assertThat(snapshots()).containsExactlyInAnyOrderElementsOf(newest(events.subList(0, 20)));
        assertThat(gaps()).isEmpty();
    }

    @Test
    void aRunThatIsDeletedInMidReplayEmitsOnlyTheOrder() throws Exception {
        send(events.subList(0, 40), 1);
        order(Order.Kind.DELETE, 0);

        assertThat(job.extractOutputValues()).singleElement().matches(Outgoing::order);
    }
}
