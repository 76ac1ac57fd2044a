package dev.pgtremor.core.spikes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.results.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SimulatedRunsTest {
    private static final int TEN_HOURS = 36_000;

    @ParameterizedTest(name = "{0} clients at {1} ms, sigma {2}")
    @CsvSource({"1, 100, 0.1", "1, 100, 0.5", "4, 400, 0.3", "10, 1000, 0.5", "8, 8, 0.5"})
    void tenQuietHoursAtTenOrAThousandTpsGiveAtMostOneFinding(int clients, double latencyMs, double sigma) {
        assertThat(Recordings.findings(new Simulation(1, TEN_HOURS, clients, latencyMs, sigma)
                        .withHealthyPauses()
                        .atFullSpeed()))
                .hasSizeLessThanOrEqualTo(1);
    }

    @Test
    void tenQuietHoursInWhichWholeSecondsAreAsErraticAsAPoissonCountGiveAtMostOneFinding() {
        SplittableRandom random = new SplittableRandom(8);
        List<Interval> run = new ArrayList<>();
        for (int second = 0; second < TEN_HOURS; second++) {
            long count = DoubleStream.iterate(
                            random.nextExponential(), at -> at < 10, at -> at + random.nextExponential())
                    .count();
            run.add(
                    count == 0
                            ? Interval.of(second, second + 1, 0, null, null)
                            : Interval.of(second, second + 1, count, 1000.0 / count, 300.0 / count));
        }

        assertThat(Recordings.findings(run)).hasSizeLessThanOrEqualTo(1);
    }

    @Test
    void tenQuietHoursAtTwoMillionTpsGiveAtMostOneFinding() {
        assertThat(Recordings.findings(new Simulation(2, TEN_HOURS, 200, 0.1, 0)
                        .withHealthyPauses()
                        .drawn()))
                .hasSizeLessThanOrEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(doubles = {10, 200})
    void tenQuietHoursAtALimitedRateGiveAtMostOneFinding(double tps) {
        assertThat(Recordings.findings(new Simulation(3, TEN_HOURS, 4, 2, 0.5)
                        .withHealthyPauses()
                        .atRate(tps)))
                .hasSizeLessThanOrEqualTo(1);
    }

    @Property(seed = "11", tries = 150)
    void aPauseIsOneFindingWhoseLengthIsWithinAQuarter(
            @ForAll long seed,
            @ForAll @IntRange(min = 200, max = 600) int pauseMs,
            @ForAll @IntRange(min = 8000, max = 15_000) int atMs,
            @ForAll @IntRange(min = 1, max = 32) int clients,
            @ForAll @IntRange(min = 1, max = 10) int latencyMs) {
        List<Finding> findings = Recordings.findings(new Simulation(seed, 20, clients, latencyMs, 0.4)
                .pause(atMs / 1000.0, pauseMs)
                .atFullSpeed());

        assertThat(findings).singleElement().satisfies(finding -> {
            assertThat(finding.pauseMs()).isCloseTo(pauseMs, withinPercentage(25));
            assertThat(finding.fromS()).isBetween(atMs / 1000.0 - 1, atMs / 1000.0 + 0.6);
        });
    }

    @Test
    void aPauseIsFoundAtTenTps() {
        assertThat(Recordings.findings(
                        new Simulation(4, 40, 1, 100, 0.1).pause(20.2, 500).atFullSpeed()))
                .singleElement()
                .satisfies(finding -> assertThat(finding.pauseMs()).isCloseTo(500, withinPercentage(25)));
    }

    @Test
    void aShortPauseInAJitteryRunIsFound() {
        Simulation run = new Simulation(5, 60, 4, 0.3, 0.4).pause(45.4, 130);
        SplittableRandom random = new SplittableRandom(5);
        for (int second = 0; second < 60; second++) {
            run.pause(second + 0.1, 65 * Math.pow(random.nextDouble(), 2));
        }

        assertThat(Recordings.findings(run.atFullSpeed()))
                .extracting(Finding::fromS)
                .containsExactly(45.0);
    }

    @ParameterizedTest
    @CsvSource({"300, 1", "900, 2", "2500, 1"})
    void aPauseUnderARateLimitIsMeasuredHoweverBusyTheServerIs(long pauseMs, double latencyMs) {
        assertThat(Recordings.findings(new Simulation(5, 40, 4, latencyMs, 0.4)
                        .pause(20.2, pauseMs)
                        .atRate(1000)))
                .singleElement()
                .satisfies(finding -> assertThat(finding.pauseMs()).isCloseTo(pauseMs, withinPercentage(15)));
    }

    @Test
    void aRateThatTheServerCannotKeepIsOneFindingOfItsOwn() {
        assertThat(Recordings.findings(new Simulation(5, 300, 4, 5, 0.2).atRate(1000)))
                .extracting(Finding::kind)
                .containsOnlyOnce(Finding.Kind.BEHIND_RATE)
                .hasSizeLessThanOrEqualTo(2);
    }

    @Test
    void theQueueThatAStallLeavesBelongsToIt() {
        assertThat(Recordings.findings(
                        new Simulation(6, 120, 4, 3, 0.2).pause(20.2, 6000).atRate(1000)))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.kind()).isEqualTo(Finding.Kind.STALL);
                    assertThat(finding.toS()).isGreaterThan(38);
                });
    }
}
