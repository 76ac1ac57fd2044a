package dev.pgtremor.core.spikes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.runs.RunFollower;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpikeDetectorTest {
    private final List<Interval> run = new ArrayList<>();

    @Test
    void aLogWithoutAStddevIsToldWithoutOne() {
        List<Interval> run = IntStream.range(0, 60)
                .mapToObj(at -> at == 20 || at >= 40
                        ? Interval.of(at, at + 1, 1000, 8.0, null)
                        : Interval.of(at, at + 1, 4000, 2.0, null))
                .toList();

        assertThat(Recordings.findings(run))
                .hasSize(2)
                .noneMatch(finding -> finding.message().contains("stddev"));
    }

    @ParameterizedTest
    @CsvSource({"1, 0.65", "2, 0.95", "10, 6", "10, 9.5"})
    void aPartialFirstIntervalIsNoStall(double periodS, double firstFromS) {
        List<Interval> run = IntStream.range(0, 20)
                .mapToObj(at -> Interval.of(at == 0 ? firstFromS : at * periodS, (at + 1) * periodS, 4000, 2.0, 0.5))
                .toList();

        assertThat(Recordings.findings(run)).isEmpty();
    }

    @Test
    void secondSpikeRightAfterTheFirstIsFound() {
        steady(10, 10_000).paused(900).steady(1, 10_000).paused(150).steady(3, 10_000);

        assertThat(findings())
                .extracting(Finding::kind, Finding::fromS, Finding::toS)
                .containsExactly(tuple(Finding.Kind.SPIKE, 10.0, 11.0), tuple(Finding.Kind.SPIKE, 12.0, 13.0));
    }

    @Test
    void aPauseBelowTheFloorIsNoFindingUnlessTheFloorIsLowered() {
        steady(10, 10_000).paused(60);
        SpikeDetector keen = new SpikeDetector(30);

        assertThat(findings()).isEmpty();
        assertThat(run.stream().flatMap(interval -> keen.accept(interval, 0).stream()))
                .singleElement()
                .satisfies(episode -> assertThat(episode.pauseMs()).isCloseTo(60, within(3L)));
    }

    @Test
    void aSpikeIsRaisedAtItsFirstIntervalAndClosedUnderTheSameId() {
        steady(8, 10_000).steady(3, 2000).steady(1, 10_000);
        List<Event> events = Recordings.events("run", Labels.NONE, run);
        RunFollower follower = new RunFollower(events.get(0));
        List<Finding> said = events.stream()
                .skip(1)
                .flatMap(event -> follower.accept(event).stream())
                .toList();

        assertThat(said)
                .extracting(Finding::state, Finding::toS)
                .containsExactly(
                        tuple(Finding.State.OPEN, 9.0),
                        tuple(Finding.State.OPEN, 10.0),
                        tuple(Finding.State.OPEN, 11.0),
                        tuple(Finding.State.CLOSED, 11.0));
        assertThat(said)
                .extracting(Finding::id, Finding::timeMs, Finding::pauseMs)
                .containsOnly(tuple("run.client.8000", Recordings.START_MS + 8000, null));
        assertThat(said).extracting(Finding::version).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void aStallIsFoundFromTheSecondIntervalAndOwnsTheLatencyAfterIt() {
        steady(1, 10_000).silent(2).add(9000, 1.3, 44).steady(5, 10_000);

        assertThat(findings())
                .extracting(Finding::kind, Finding::fromS, Finding::toS)
                .containsExactly(tuple(Finding.Kind.STALL, 1.0, 4.0));
    }

    @Test
    void aStallAtTheVeryEndIsClosedWithTheRun() {
        steady(10, 10_000).silent(2);

        assertThat(findings())
                .extracting(Finding::kind, Finding::state)
                .containsExactly(tuple(Finding.Kind.STALL, Finding.State.CLOSED));
    }

    @Test
    void skippedTicksAreAStallButLinesCutFromALogAreNot() {
        steady(10, 10_000);
        run.add(Interval.of(10, 40, 10_000, 0.4, 0.2));
        assertThat(findings()).isEmpty();

        run.add(Interval.of(40, 47.3, 1400, 0.4, 0.2));
        assertThat(findings())
                .extracting(Finding::kind, Finding::fromS, Finding::toS)
                .containsExactly(tuple(Finding.Kind.STALL, 40.0, 47.3));
    }

    @ParameterizedTest
    @ValueSource(doubles = {2500, 7000, 15_000})
    void aLevelThatStaysIsSaidOnceAndBecomesTheNormal(double tps) {
        steady(30, 10_000).steady(60, tps);

        assertThat(findings())
                .extracting(Finding::kind, Finding::fromS, Finding::toS)
                .containsExactly(tuple(Finding.Kind.SHIFT, 30.0, 40.0));
    }

    @Test
    void aLevelThatFollowsAStallIsAFindingOfItsOwn() {
        steady(30, 10_000).silent(2).steady(30, 2000);

        assertThat(findings()).extracting(Finding::kind).containsExactly(Finding.Kind.STALL, Finding.Kind.SHIFT);
    }

    @Test
    void aTinyStepInAFlatSeriesIsNoFinding() {
        steady(30, 10_000).steady(30, 9000);

        assertThat(findings()).isEmpty();
    }

    @Test
    void connectingWarmingUpAndAPartialLastIntervalAreNoDisturbances() {
        silent(3).add(300, 5, 40).steady(8, 3000).steady(30, 10_000).add(900, 0.4, 0.2);

        assertThat(findings()).extracting(Finding::kind).containsExactly(Finding.Kind.WARM_UP);
    }

    @Test
    void clientsThatLeaveAreNoShift() {
        steady(30, 10_000);
        IntStream.range(0, 30).forEach(i -> add(4000, 0.25, 0.1));

        assertThat(findings()).isEmpty();
    }

    @Test
    void withoutAStddevADipCountsOnlyIfTheRunGoesOn() {
        IntStream.range(0, 12).forEach(i -> sysbench(900));
        sysbench(300);
        assertThat(findings()).isEmpty();

        sysbench(900);
        assertThat(findings())
                .extracting(Finding::kind, Finding::fromS, Finding::toS)
                .containsExactly(tuple(Finding.Kind.SPIKE, 12.0, 13.0));
    }

    @Test
    void aFallIsHeldAgainstTheLevelThatTheRunHasClimbedTo() {
        IntStream.range(0, 40).forEach(i -> steady(1, i < 25 ? 20_000 : 20_000 + 1800 * (i - 24)));
        steady(4, 12_000).steady(5, 47_000);

        assertThat(findings())
                .filteredOn(finding -> finding.kind() == Finding.Kind.SPIKE)
                .extracting(Finding::fromS, Finding::toS)
                .containsExactly(tuple(40.0, 44.0));
    }

    @Test
    void aStallInsideASlowStretchKeepsItsOwnTimeAndPause() {
        steady(20, 10_000)
                .steady(3, 3000)
                .silent(2)
                .add(3000, 4, Math.sqrt(4 * 2000.0 * 2000 / 3000))
                .steady(2, 3000)
                .steady(5, 10_000);

        assertThat(findings())
                .extracting(Finding::kind, Finding::fromS, Finding::toS)
                .containsExactly(tuple(Finding.Kind.SPIKE, 20.0, 28.0), tuple(Finding.Kind.STALL, 23.0, 26.0));
        assertThat(findings().get(1).pauseMs()).isCloseTo(2000, within(50L));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void aPauseInTheFirstIntervalsIsFoundOnceThereIsANormal(int second) {
        steady(second, 10_000).paused(400).steady(7 - second, 10_000);

        assertThat(findings())
                .extracting(Finding::fromS, Finding::pauseMs)
                .containsExactly(tuple((double) second, 400L));
    }

    @Test
    void aPartialFirstSecondDoesNotMakeWholeOnesLookSkipped() {
        run.add(Interval.of(0.8, 1, 10_000, 0.4, 0.2));

        assertThat(steady(30, 10_000).findings()).isEmpty();
    }

    @Test
    void aDropThatHoversAtTheThresholdIsOneShift() {
        IntStream.range(0, 80).forEach(i -> sysbench(i < 40 ? 3900 : i % 3 == 0 ? 2450 : 2200));

        assertThat(findings()).extracting(Finding::kind).containsExactly(Finding.Kind.SHIFT);
    }

    @Test
    void aSpikeQuotesItsLowestThroughput() {
        steady(20, 590).add(21.3, 7, 3).add(472, 16, 60).steady(3, 150).steady(3, 590);

        assertThat(findings())
                .singleElement()
                .extracting(Finding::message)
                .asString()
                .contains("tps from 590 to 21.3");
    }

    @Test
    void recordedFaultsAreFoundOnceEach() throws IOException {
        int found = 0;
        int wrong = 0;
        for (String name : Recordings.WITH_FAULTS) {
            JsonNode labels = new ObjectMapper().readTree(Recordings.text("faults/" + name + ".json"));
            List<Finding> spare = new ArrayList<>(
                    Recordings.report(Recordings.faultEvents(name)).findings());
            for (JsonNode fault : labels.get("faults")) {
                Optional<Finding> hit = spare.stream()
                        .filter(finding ->
                                Math.abs(finding.fromS() - fault.get("from_s").asDouble()) <= 1.5)
                        .findFirst();
                hit.ifPresent(spare::remove);
                found += hit.isPresent() ? 1 : 0;
                wrong += hit.isPresent() ? 0 : 1;
            }
            // Where the hypervisor took the CPU, the disturbance was real.
            wrong += (int) spare.stream()
                    .filter(finding -> labels.get("cpu_steal_pct")
                                    .get(finding.fromS().intValue())
                                    .asInt()
                            < 5)
                    .count();
        }

        assertThat(2.0 * found / (2 * found + wrong)).as("F1").isGreaterThan(0.95);
    }

    private List<Finding> findings() {
        return Recordings.findings(run);
    }

    /** Four clients at full speed. */
    private SpikeDetectorTest steady(int seconds, double tps) {
        IntStream.range(0, seconds).forEach(i -> add(tps, 4000 / tps, 2000 / tps));
        return this;
    }

    private SpikeDetectorTest silent(int seconds) {
        IntStream.range(0, seconds).forEach(i -> run.add(Interval.of(run.size(), run.size() + 1, 0, null, null)));
        return this;
    }

    private SpikeDetectorTest paused(double ms) {
        double count = 10 * (1000 - ms);
        return add(count, 4000 / count, Math.sqrt(0.04 + 4 * ms * ms / count));
    }

    private SpikeDetectorTest add(double tps, double latencyMs, double stddevMs) {
        run.add(Interval.of(run.size(), run.size() + 1, tps, latencyMs, stddevMs));
        return this;
    }

    private void sysbench(double tps) {
        run.add(new Interval(
                run.size(), run.size() + 1, tps, null, null, 7.43, 95, false, null, null, null, null, null, 8));
    }
}
