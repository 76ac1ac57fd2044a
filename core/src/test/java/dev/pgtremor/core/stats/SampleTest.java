package dev.pgtremor.core.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

/** The reference values come from NumPy and SciPy 1.17.1. Each test names the call. */
class SampleTest {
    static final double[] A = {9.1, 9.8, 10.4, 9.6, 10.9};
    static final double[] B = {12.0, 8.7, 14.1, 11.2, 9.9, 13.3, 12.6};

    /** {@code np.var(b, ddof=1)}. */
    @Test
    void theVarianceIsTheUnbiasedOne() {
        assertThat(Sample.of(DoubleStream.of(B)).variance()).isCloseTo(3.618095238095238, withinPercentage(1e-9));
    }

    /** {@code np.median(a + b)} and {@code stats.median_abs_deviation(x, scale="normal")}. */
    @Test
    void mediansAndTheirDeviationsHoldForOddAndEvenCounts() {
        assertThat(Sample.median(both())).isCloseTo(10.65, withinPercentage(1e-9));
        assertThat(Sample.upperMedian(both())).isEqualTo(10.9);
        assertThat(Sample.robustStddev(B)).isCloseTo(1.9273828840572835, withinPercentage(1e-3));
        assertThat(Sample.robustStddev(both().toArray())).isCloseTo(1.7791226622067227, withinPercentage(1e-3));
    }

    /** {@code np.mean(a + b)} and {@code np.std(a + b)}. */
    @Test
    void runningSumsOfGroupsGiveTheFiguresOfAllTheirValues() {
        Sample.Sums a = Sample.Sums.EMPTY;
        for (double value : A) {
            a = a.plus(1, value, 0);
        }
        Sample.Sums all = Sample.Sums.EMPTY.plus(A.length, a.mean(), a.stddev());
        for (double value : B) {
            all = all.plus(1, value, 0);
        }

        assertThat(all.mean()).isCloseTo(10.966666666666667, withinPercentage(1e-9));
        assertThat(all.stddev()).isCloseTo(1.6423222041433352, withinPercentage(1e-9));
    }

    private static DoubleStream both() {
        return DoubleStream.concat(DoubleStream.of(A), DoubleStream.of(B));
    }
}
