package dev.pgtremor.core.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The reference values come from SciPy 1.17.1. Each test names the call. */
class EstimateTest {
    /** {@code stats.t.ppf(1 - alpha / 2, df)}, and {@code stats.norm.ppf} for the last row. */
    @ParameterizedTest
    @CsvSource({
        "0.05, 1, 12.706204736174694",
        "0.01, 4, 4.604094871349992",
        "0.01, 7.5, 3.421422688124044",
        "0.05, 30, 2.0422724563012378",
        "0.01, Infinity, 2.5758293035489004"
    })
    void theMarginIsTheStandardErrorTimesStudentsQuantile(double alpha, double degreesOfFreedom, double quantile) {
        assertThat(new Estimate(1, 0.25, degreesOfFreedom, 3).margin(alpha))
                .isCloseTo(0.25 * quantile, withinPercentage(1e-6));
    }

    /**
     * The Bayes factor by its definition, not by the closed form: {@code integrate.quad} over z of
     * {@code nct.pdf(t, df, z) * norm.pdf(z, 0, sqrt(weight * g)) / t.pdf(t, df)}, averaged over g = 1, 8, 64, 512.
     */
    @ParameterizedTest
    @CsvSource({
        "0, 8, 2.5, 0.21487283812",
        "2, 4, 1.5, 0.90236496707",
        "-5, 8, 2.5, 36.32167844",
        "6, 18, 5, 1688.51254"
    })
    void theEValueIsTheBayesFactorOfTheTStatistic(double t, double degreesOfFreedom, double weight, double factor) {
        assertThat(new Estimate(0.02 * t, 0.02, degreesOfFreedom, weight).evidence())
                .isCloseTo(factor, withinPercentage(1e-4));
    }

    @Test
    void assumedNoiseIsNoEvidence() {
        assertThat(new Estimate(1, 0.01, Double.POSITIVE_INFINITY, 1).evidence())
                .isEqualTo(1);
    }

    @Test
    void aLogRatioBecomesAFiniteChangeInPercent() {
        assertThat(Estimate.percent(Math.log(0.8))).isCloseTo(-20, withinPercentage(1e-9));
        assertThat(Estimate.percent(1e6)).isFinite();
    }
}
