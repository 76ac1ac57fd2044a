package dev.pgtremor.core.spikes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.runs.RunFollower;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SagDetectorTest {
    @ParameterizedTest
    @CsvSource({"30, 0.3", "30, 0.6", "120, 0.3", "400, 0.4"})
    void aSlideIsOneSagAndItsRecoveryIsNoFinding(int seconds, double depth) {
        List<Interval> run = run(
                200 + seconds,
                at -> at < 60 || at >= 70 + seconds ? 1 : 1 - depth * Math.min(1, (at - 60.0) / seconds));

        assertThat(Recordings.findings(run)).singleElement().satisfies(sag -> {
            assertThat(sag.kind()).isEqualTo(Finding.Kind.SAG);
            assertThat(sag.fromS()).isBetween(55.0, 65 + seconds / 3.0);
            assertThat(sag.matches(Set.of(Finding.Kind.SHIFT))).isTrue();
        });
    }

    @Test
    void itIsRaisedOnTheWayDown() {
        List<Event> events = Recordings.events("run", Labels.NONE, run(260, at -> 1 - 0.003 * Math.max(0, at - 60)));
        RunFollower follower = new RunFollower(events.get(0));

        Finding first = events.stream()
                .skip(1)
                .flatMap(event -> follower.accept(event).stream())
                .findFirst()
                .orElseThrow();

        assertThat(first.state()).isEqualTo(Finding.State.OPEN);
        assertThat(first.toS()).isBetween(130.0, 160.0);
    }

    @Test
    void aSlideOfAFifthIsNoSag() {
        assertThat(Recordings.findings(run(300, at -> at < 60 || at > 120 ? 1 : 1 - 0.19 * (at - 60) / 60)))
                .isEmpty();
    }

    @Test
    void aSpikeInsideASagIsAFindingOfItsOwn() {
        List<Interval> run = run(260, at -> (1 - 0.003 * Math.max(0, at - 60)) * (at == 200 ? 0.2 : 1));

        assertThat(Recordings.findings(run))
                .extracting(Finding::kind, finding -> finding.fromS() == 200)
                .containsExactly(tuple(Finding.Kind.SAG, false), tuple(Finding.Kind.SPIKE, true));
    }

    @Test
    void clientsThatFinishOneByOneAreNoSag() {
        assertThat(Recordings.findings(IntStream.range(0, 100)
                        .mapToObj(at -> Interval.of(at, at + 1, 8000 - 150 * Math.max(0, at - 60), 2.0, 0.6))
                        .toList()))
                .isEmpty();
    }

    /** Sixteen clients at this share of 8,000 tps, with 2% noise. */
    private static List<Interval> run(int seconds, IntToDoubleFunction share) {
        Random random = new Random(seconds);
        return IntStream.range(0, seconds)
                .mapToObj(at -> {
                    double tps = 8000 * share.applyAsDouble(at) * (1 + 0.02 * random.nextGaussian());
                    return Interval.of(at, at + 1, tps, 16_000 / tps, 5000 / tps);
                })
                .toList();
    }
}
