package dev.pgtremor.core.course;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.SampledRun;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.runs.RunReport;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CourseTest {
    private static final String CHECKPOINT_BEGINS = "checkpoints_timed=1 buffers_checkpoint_per_s=5000";

    private final SampledRun run = new SampledRun();

    @ParameterizedTest
    @CsvSource({"-20, falling", "20, rising"})
    void aSteadyTrendIsADrift(double tpsPerSecond, String word) {
        assertOnly(run.at(120, second -> 10_000 + tpsPerSecond * second), Finding.Kind.DRIFT, word);
    }

    @Test
    void aSlightTrendAWaveAndAStepAreNoDrift() {
        assertThat(new SampledRun().at(120, second -> 10_000 - 5 * second).findings())
                .isEmpty();
        assertThat(new SampledRun()
                        .at(120, second -> 10_000 + 800 * Math.sin(second / 12.0))
                        .findings())
                .isEmpty();
        assertThat(new SampledRun().steady(60).at(60, 8700).findings()).isEmpty();
    }

    @Test
    void aSlowStartIsAWarmUpAndSaysWhatToSkip() {
        assertOnly(run.at(10, second -> 2000 + 750 * second).steady(50), Finding.Kind.WARM_UP, "--skip 10s");
    }

    @Test
    void twoColdSecondsAreNoWarmUp() {
        assertThat(run.at(2, 3000).steady(50).findings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"pg9.6/one-client-aborted", "pg18/one-client-aborted", "pg13/server-crash", "pg18/server-crash"})
    void abortedClientsAreLostAndTheRunKeepsItsIntervals(String name) {
        RunReport report = Recordings.report(Recordings.text("formats/" + name + ".log"));

        assertThat(report.result().status()).isEqualTo(RunStatus.ABORTED);
        assertThat(report.result().intervals()).isPositive();
        assertThat(report.findings())
                .filteredOn(finding -> finding.kind() == Finding.Kind.CLIENTS_LOST)
                .singleElement()
                .extracting(Finding::state)
                .isEqualTo(Finding.State.CLOSED);
    }

    @Test
    void fewerBackendsThanClientsAreLostClients() {
        assertOnly(run.seeing("connections=5").steady(10), Finding.Kind.CLIENTS_LOST, "only 5 of 8 clients");
    }

    @Test
    void failedTransactionsAndAPoolerLoseNoClients() {
        assertThat(Recordings.report(Recordings.text("formats/pg18/retries.log"))
                        .findings())
                .isEmpty();

        for (int second = 0; second < 10; second++) {
            run.add(Event.SERVER, new ServerSample(Map.of("connections", 2.0)))
                    .add(Event.CLIENT, Interval.of(second, second + 1, 10_000, 0.8, 0.3));
        }
        assertThat(run.findings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"9000, true", "9700, false"})
    void connectingMattersBeyondFivePercent(int tpsWithConnecting, boolean raised) {
        String summary =
                "transaction type: x\nnumber of transactions actually processed: 100000\ntps = " + tpsWithConnecting
                        + " (including connections establishing)\ntps = 10000 (excluding connections establishing)\n";

        assertThat(Recordings.report(summary).findings())
                .extracting(Finding::kind)
                .isEqualTo(raised ? List.of(Finding.Kind.CONNECT_TIME) : List.of());
    }

    @Test
    void aLoneCheckpointMakesARunHardToCompare() {
        assertOnly(
                run.steady(10).seeing(CHECKPOINT_BEGINS).steady(1).seeing("").steady(10),
                Finding.Kind.CHECKPOINT,
                "1 checkpoint fell inside the run and wrote 5,000 buffers");
    }

    @Test
    void aCheckpointWithNothingToWriteAndSeveralHarmlessOnesAreNoFinding() {
        assertThat(new SampledRun()
                        .steady(10)
                        .seeing("checkpoints_timed=1")
                        .steady(1)
                        .seeing("")
                        .steady(10)
                        .findings())
                .isEmpty();

        IntStream.range(0, 4)
                .forEach(
                        i -> run.seeing("").steady(10).seeing(CHECKPOINT_BEGINS).steady(1));
        assertThat(run.findings()).isEmpty();
    }

    @Test
    void theSawOfCheckpointsIsToldOnce() {
        for (int i = 0; i < 5; i++) {
            run.seeing("")
                    .steady(40)
                    .seeing(CHECKPOINT_BEGINS + " checkpoint_running=1 wal_fpi_per_s=9000")
                    .at(1, 6000)
                    .seeing("checkpoint_running=1 wal_fpi_per_s=9000 buffers_checkpoint_per_s=5000")
                    .at(19, 6000);
        }

        assertThat(run.findings())
                .filteredOn(finding -> finding.partOf() == null)
                .extracting(
                        Finding::kind,
                        Finding::cause,
                        finding -> finding.message().split(",")[1])
                .containsExactlyInAnyOrder(
                        tuple(Finding.Kind.CHECKPOINT, null, " one every 60 s"),
                        tuple(Finding.Kind.RECURRING, "checkpoint", " every 60 s"));
    }

    @Test
    void aCheckpointThatWritesThroughTheRunSpansIt() {
        run.steady(2)
                .seeing(CHECKPOINT_BEGINS)
                .steady(1)
                .seeing("buffers_checkpoint_per_s=5000")
                .steady(30);

        assertThat(run.findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.toS()).isBetween(32.0, 33.0));
    }

    @Test
    void theFirstToothOfASawIsNoWarmUp() {
        assertThat(run.at(500, second -> 3000 + Math.min(5000, 50 * (second % 300)))
                        .findings())
                .extracting(Finding::kind)
                .containsExactly(Finding.Kind.SHIFT);
    }

    @Test
    void aFaultAfterTwoColdSecondsIsNoWarmUp() {
        assertThat(run.at(2, 8500).at(4, 2000).steady(50).findings())
                .extracting(Finding::kind, Finding::fromS, Finding::toS)
                .containsExactly(tuple(Finding.Kind.SPIKE, 2.0, 6.0));
    }

    private static void assertOnly(SampledRun run, Finding.Kind kind, String words) {
        assertThat(run.findings()).singleElement().satisfies(finding -> {
            assertThat(finding.kind()).isEqualTo(kind);
            assertThat(finding.message()).contains(words);
        });
    }
}
