package dev.pgtremor.core.verdicts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.stats.Estimate;
import dev.pgtremor.core.stats.Sample;
import dev.pgtremor.core.stats.Variance;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The reference values are from SciPy 1.17 and NumPy, on the logarithms of the same figures. */
class NoiseTest {
    private static final Noise SWEEP = new Noise(
            List.of(logs(100, 101, 99), logs(200, 206, 196), logs(400, 420, 390), logs(800, 808, 784)),
            List.of(logs(95, 97, 96), logs(190, 199, 185), logs(380, 377, 391), logs(700, 750, 770)));

    /** As {@code ttest_ind(equal_var=False)}, and its {@code confidence_interval(0.99)}. */
    @Test
    void aLonePointWithRepeatsGetsWelchsTest() {
        Estimate change = new Noise(List.of(logs(100, 104, 98, 101, 97)), List.of(logs(91, 95, 85, 99, 90))).overall();

        assertEstimate(change, -0.08440857681442449, 0.028492393329849378, 5.707262544654265);
        assertThat(change.value() + change.margin(0.01)).isCloseTo(0.023486576244737364, withinPercentage(1e-5));
    }

    /** As {@code ttest_ind(equal_var=True)}. */
    @Test
    void aSingleRunAgainstRepeatsGetsStudentsTest() {
        Noise noise = new Noise(List.of(logs(100)), List.of(logs(91, 95, 85, 99, 90)));

        assertEstimate(noise.overall(), -0.08470675097357994, 0.06307992065112997, 4);
    }

    /** As {@code ttest_rel}. */
    @Test
    void aSweepWithoutRepeatsGetsAPairedTestAndItsPointsAnAssumedNoise() {
        Noise noise = new Noise(
                List.of(logs(100), logs(210), logs(390), logs(700)),
                List.of(logs(97), logs(200), logs(385), logs(650)));

        assertEstimate(noise.overall(), -0.041565187160942596, 0.013089670541041301, 3);
        assertThat(noise.atPoint(0).error()).isCloseTo(0.1 * Math.sqrt(2), withinPercentage(1e-7));
        assertThat(noise.atPoint(0).degreesOfFreedom()).isInfinite();
    }

    /** The Welch-Satterthwaite equation over the eight samples. */
    @Test
    void aSweepWithRepeatsAddsUpTheVariancesOfItsPoints() {
        assertEstimate(SWEEP.overall(), -0.05407322595585273, 0.011764028603873985, 8.531564836216887);
    }

    /** Welch's test on variances that were moderated as the manual says. */
    @Test
    void aQuietPointIsRaisedTowardsTheOthersAndANoisyOneKeepsItsVariance() {
        assertEstimate(SWEEP.atPoint(0), -0.040824830464060824, 0.025542804068743208, 10.633860781455246);
        assertEstimate(SWEEP.atPoint(3), -0.07534625003931339, 0.03212476442304787, 4.51138440268772);
    }

    /** The square root of {@code f.ppf(0.995, 4, 4)} is 4.812. */
    @ParameterizedTest
    @CsvSource({"4.82, NOISIER", "4.80, UNKNOWN", "1.9, SAME", "0.2083, UNKNOWN", "0.2074, STEADIER"})
    void theSpreadChangesAtTheCriticalValueOfTheFTest(double stddevRatio, Comparison.Spread expected) {
        Noise noise =
                new Noise(List.of(new Sample(5, 0, 1e-4)), List.of(new Sample(5, 0, 1e-4 * stddevRatio * stddevRatio)));

        assertThat(noise.spread(0.01)).isEqualTo(expected);
    }

    @Property(seed = "5", tries = 200)
    void theMedianOfTheOtherPointsIsFoundWithoutGoingOverThemForEach(@ForAll long seed) {
        Random random = new Random(seed);
        List<Sample> points = Stream.generate(() -> logs(random.ints(1 + random.nextInt(3), 100, 104)
                        .asDoubleStream()
                        .toArray()))
                .limit(1 + random.nextInt(9))
                .toList();

        List<Variance> typical = Variance.typicalWithoutEach(points);

        for (int i = 0; i < points.size(); i++) {
            List<Sample> others = new ArrayList<>(points);
            others.remove(i);
            assertThat(typical.get(i)).isEqualTo(Variance.typical(others));
        }
    }

    private static Sample logs(double... tps) {
        return Sample.of(DoubleStream.of(tps).map(Math::log));
    }

    private static void assertEstimate(Estimate estimate, double value, double error, double degreesOfFreedom) {
        assertThat(estimate.value()).isCloseTo(value, withinPercentage(1e-7));
        assertThat(estimate.error()).isCloseTo(error, withinPercentage(1e-7));
        assertThat(estimate.degreesOfFreedom()).isCloseTo(degreesOfFreedom, withinPercentage(1e-7));
    }
}
