package dev.pgtremor.core.verdicts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.results.VerdictSnapshot;
import java.util.List;
import org.junit.jupiter.api.Test;

class EarlierNoiseTest {
    private final Runs runs = new Runs().at("clients=4");

    @Test
    void twoRunsOfANoisySeriesAreNoRegression() {
        runs.add("a", 1000, 590, 800, 950, 620, 700);

        assertThat(Comparisons.compare(alone(0), alone(1), Rules.USUAL).verdict())
                .isEqualTo(Verdict.REGRESSION);
        assertThat(inTheHome(0, 1).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(inTheHome(0, 1).message()).contains("rests on single runs");
        assertThat(inTheHome(0, 1).caveats().get(0).message()).contains("other runs of the same series: 20.1%");
    }

    @Test
    void aQuietSeriesShowsASmallChangeButGivesNoEvidence() {
        runs.add("a", 1000, 1005, 995, 1002, 998, 900);

        assertThat(inTheHome(0, 5))
                .extracting(Comparison::verdict, Comparison::evidence)
                .containsExactly(Verdict.REGRESSION, 1.0);
    }

    @Test
    void twoRunsThatAgreeSayTooLittleOfTheNoise() {
        runs.add("a", 1000, 1010, 500);

        assertThat(inTheHome(0, 2).verdict()).isEqualTo(Verdict.REGRESSION);
        assertThat(inTheHome(0, 2).caveats().get(0).message()).contains("is given 10%");
    }

    @Test
    void otherPointsAndVariantsLendNoNoise() {
        runs.add("a", 1000, 590).add("c", 1000, 500, 700).at("clients=8").add("a", 1000, 500, 700);

        assertThat(inTheHome(0, 1).verdict()).isEqualTo(Verdict.REGRESSION);
    }

    @Test
    void theJobTakesTheNoiseFromEarlierRevisionsAsTheCommandDoes() {
        runs.labelled("old", false).add("a", 1000, 590, 800, 950);
        runs.labelled("new", false).add("a", 1000).add("b", 590);

        assertThat(runs.experiment().conclusions())
                .filteredOn(VerdictSnapshot.class::isInstance)
                .extracting(verdict -> ((VerdictSnapshot) verdict).comparison().intervalPct())
                .containsExactly(inTheHome(4, 5).intervalPct());
        assertThat(inTheHome(4, 5).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    }

    private Arm alone(int run) {
        return new Arm("run " + run, List.of(runs.all().get(run)));
    }

    private Comparison inTheHome(int baseline, int candidate) {
        return Comparisons.compare(
                alone(baseline).withNoiseFrom(lone -> runs.all()),
                alone(candidate).withNoiseFrom(lone -> runs.all()),
                Rules.USUAL);
    }
}
