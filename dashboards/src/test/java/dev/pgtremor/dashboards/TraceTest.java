package dev.pgtremor.dashboards;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TraceTest {
    @Test
    void thinningKeepsADipAsNarrowAsItWasAndTheAreaUnderTheLine() {
        Trace trace = new Trace(List.of("tps"), Trace.Missing.UNKNOWN, List::of);
        double transactions = 0;
        for (int second = 1; second <= 20_000; second++) {
            double tps = second == 5005 ? 10 : 1000 + second * 37 % 101;
            trace.add(second, Map.of("tps", tps));
            transactions += second > 1 ? tps : 0;
        }

        Trace.Columns thinned = trace.columns(100, seconds -> seconds);

        List<Double> kept = thinned.columns().get("tps");
        int dip = kept.indexOf(10.0);
        assertThat(kept).hasSizeLessThan(210);
        assertThat(List.of(thinned.from().get(dip), thinned.t().get(dip))).containsExactly(5004.0, 5005.0);
        double area = 0;
        for (int i = 1; i < kept.size(); i++) {
            double omittedS = thinned.from().get(i) - thinned.t().get(i - 1);
            area += kept.get(i) * (thinned.t().get(i) - thinned.from().get(i));
            area += omittedS == 0 ? 0 : omittedS * thinned.between().get("tps").get(i);
        }
        assertThat(area).isCloseTo(transactions, within(1e-4 * transactions));
    }

    @Test
    void aFindingKeepsAWaitEventThatIsNoExtremeOfTheSum() {
        Trace trace = new Trace(List.of("waiting"), Trace.Missing.ZERO, () -> List.of(new Trace.Stretch(500, 510)));
        for (int second = 1; second <= 1000; second++) {
            trace.add(
                    second,
                    second == 505
                            ? Map.of("waiting", 4.0, "Lock:relation", 4.0)
                            : Map.of("waiting", second % 8.0, "IO:WALSync", second % 8.0));
        }

        assertThat(trace.columns(10, seconds -> seconds).columns().get("Lock:relation"))
                .containsOnlyOnce(4.0);
    }
}
