package dev.pgtremor.core.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The reference values come from SciPy 1.17.1. Each test names the call. */
class VarianceTest {
    private final Sample a = Sample.of(DoubleStream.of(SampleTest.A));
    private final Sample b = Sample.of(DoubleStream.of(SampleTest.B));

    /** {@code stats.ttest_ind(b, a)}: the variance that its statistic implies, and its df. */
    @Test
    void thePooledVarianceIsThatOfStudentsTest() {
        Variance pooled = Variance.pooled(List.of(a, b, Sample.of(DoubleStream.of(1000))));

        assertThat(pooled.value()).isCloseTo(2.368057142857143, withinPercentage(1e-9));
        assertThat(pooled.degreesOfFreedom()).isEqualTo(10);
    }

    /** {@code stats.ttest_ind(b, a, equal_var=False)}: its df, and its {@code confidence_interval(0.99)}. */
    @Test
    void aSumOfVariancesGivesWelchsInterval() {
        Variance sum = Variance.sum(List.of(ofMean(a), ofMean(b)));
        Estimate change = new Estimate(b.mean() - a.mean(), Math.sqrt(sum.value()), sum.degreesOfFreedom(), 1);

        assertThat(sum.degreesOfFreedom()).isCloseTo(8.0671508552128, withinPercentage(1e-9));
        assertThat(change.value() - change.margin(0.01)).isCloseTo(-0.9002974802106198, withinPercentage(1e-6));
        assertThat(change.value() + change.margin(0.01)).isCloseTo(4.351726051639192, withinPercentage(1e-6));
    }

    /** {@code stats.chi2.median(df) / df} is the median sample variance when the true one is 1. */
    @ParameterizedTest
    @CsvSource({"2, 0.6931471805599455, 1.4", "4, 0.8391734950083306, 0.4", "9, 0.9269814102503283, 0.1"})
    void theTypicalVarianceIgnoresANoisySampleAndCorrectsTheMediansBias(int df, double median, double tolerancePct) {
        Variance typical = Variance.typical(
                List.of(new Sample(df + 1, 0, 0.1), new Sample(df + 1, 0, median), new Sample(df + 1, 0, 500)));

        assertThat(typical.value()).isCloseTo(1, withinPercentage(tolerancePct));
        assertThat(typical.degreesOfFreedom()).isEqualTo(3 * df);
    }

    @Test
    void singleValuesSayNothingOfTheVariance() {
        assertThat(Variance.typical(List.of(new Sample(1, 5, 0), new Sample(1, 9, 0)))
                        .known())
                .isFalse();
    }

    private static Variance ofMean(Sample sample) {
        return new Variance(sample.variance(), sample.degreesOfFreedom()).times(1.0 / sample.size());
    }
}
