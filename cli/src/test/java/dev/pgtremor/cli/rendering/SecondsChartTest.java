package dev.pgtremor.cli.rendering;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Interval;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SecondsChartTest {
    @Test
    void aSecondsStandstillInAnHourIsOneShadedColumn() {
        List<String> lines = chart(IntStream.range(0, 3600).mapToObj(s -> interval(s, s + 1, s == 1800 ? 0 : 1000)));

        assertThat(lines.get(4)).isEqualTo("      │" + "█".repeat(31) + "░" + "█".repeat(32));
        assertThat(lines)
                .allMatch(line -> line.length() <= 78)
                .last()
                .asString()
                .contains("a column is 57 s");
    }

    @Test
    void aLateReportIsAsWideAsItsTimeAndJitterShiftsNoBar() {
        List<String> lines = chart(Stream.of(
                interval(0, 1, 50), interval(1, 2.1, 50), interval(2.1, 5, 5), interval(5, 6, 50), interval(6, 7, 0)));

        assertThat(lines.get(4)).isEqualTo("   │" + "█".repeat(8) + "▄".repeat(12) + "█".repeat(4));
    }

    @Test
    void aRunWithoutProgressHasNoChartAndOneWithoutTransactionsAnEmptyOne() {
        assertThat(chart(Stream.of())).isEmpty();
        assertThat(chart(Stream.of(interval(0, 1, 0)))).startsWith("0 ┤", "  │");
    }

    private static Interval interval(double fromS, double toS, double tps) {
        return Interval.of(fromS, toS, tps, null, null);
    }

    private static List<String> chart(Stream<Interval> progress) {
        return SecondsChart.lines(progress.toList(), Interval::tps, List.of());
    }
}
