package dev.pgtremor.producers.joining;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.events.Interval;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CombinerTest {
    private final List<Interval> sums = new ArrayList<>();
    private final Combiner combiner = new Combiner(1, sums::add);

    @Test
    void sourcesOnGridsOfTheirOwnAddUpExactly() {
        List.of("a", "b").forEach(combiner::expect);
        IntStream.range(0, 3).forEach(i -> combiner.add("a", Interval.of(i, i + 1, 100, 1.0, 0.0)));
        assertThat(sums).isEmpty();

        IntStream.range(0, 2).forEach(i -> combiner.add("b", Interval.of(i + 0.5, i + 1.5, 300, 3.0, 0.0)));
        combiner.dismiss("b");

        assertThat(sums)
                .extracting(Interval::tps, Interval::latencyMs)
                .containsExactly(tuple(250.0, 2.2), tuple(400.0, 2.5), tuple(250.0, 2.2));
    }

    @ParameterizedTest
    @CsvSource({"a, b", "b, a"})
    void theSumReachesAsFarAsAnySourceWhicheverEndsLast(String first, String last) {
        List.of("a", "b").forEach(combiner::expect);
        IntStream.range(0, 3).forEach(i -> combiner.add("a", Interval.of(i, i + 1, 100, 1.0, 0.0)));
        combiner.add("b", Interval.of(0, 1, 300, 3.0, 0.0));

        combiner.dismiss(first);
        combiner.dismiss(last);

        assertThat(sums).extracting(Interval::tps).containsExactly(400.0, 100.0, 100.0);
    }

    @Test
    void oneSourceAloneHasNoSum() {
        combiner.expect("a");
        combiner.add("a", Interval.of(0, 1, 100, 1.0, 0.0));

        assertThat(sums).isEmpty();
    }
}
