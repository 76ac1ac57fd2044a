package dev.pgtremor.core.course;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.results.Finding;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BehindRateTest {
    @Test
    void lagThatKeepsGrowingIsToldFromWhereItBegan() {
        assertThat(behind(at -> at < 30 ? 0.1 : 200 * (at - 29), 0))
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.fromS()).isBetween(29.0, 30.0);
                    assertThat(finding.message()).contains("grew to 6 s");
                });
    }

    @Test
    void aQueueThatIsWorkedOffIsNoFinding() {
        assertThat(behind(at -> Math.max(0.1, 2000 - 500 * Math.abs(at - 30)), 0))
                .isEmpty();
    }

    @Test
    void skippingCountsFromOneInAHundred() {
        assertThat(behind(at -> 1, 250))
                .extracting(Finding::message)
                .singleElement()
                .asString()
                .startsWith("20% of the scheduled");
        assertThat(behind(at -> 1, 2)).isEmpty();
    }

    private static List<Finding> behind(IntToDoubleFunction lagMs, long skipped) {
        List<Interval> run = IntStream.range(0, 60)
                .mapToObj(at -> new Interval(
                        at,
                        at + 1,
                        1000,
                        2 + lagMs.applyAsDouble(at),
                        1.0,
                        null,
                        null,
                        true,
                        lagMs.applyAsDouble(at),
                        0L,
                        skipped,
                        null,
                        null,
                        null))
                .toList();
        return Recordings.findings(run).stream()
                .filter(finding -> finding.kind() == Finding.Kind.BEHIND_RATE)
                .toList();
    }
}
