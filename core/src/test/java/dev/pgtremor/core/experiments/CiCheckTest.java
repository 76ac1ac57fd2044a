package dev.pgtremor.core.experiments;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.core.verdicts.Arm;
import java.util.List;
import org.junit.jupiter.api.Test;

class CiCheckTest {
    private final Runs noisy = new Runs()
            .labelled(null, true)
            .add("a", 900, 1000, 1100)
            .labelled(null, false)
            .add("b", 910, 990, 1090);

    @Test
    void anInconclusiveVerdictFailsTheJobOnlyIfAsked() {
        assertThat(fails(noisy, "b", noisy.arm("a"), "inconclusive")).isTrue();
        assertThat(fails(noisy, "b", noisy.arm("a"), "regression")).isFalse();
    }

    @Test
    void withoutABaselineOfItsOwnTheExperimentsVerdictCounts() {
        assertThat(fails(noisy, "b", null, "inconclusive")).isTrue();
        assertThat(fails(noisy, "a", null, "inconclusive")).isFalse();
    }

    @Test
    void aRegressionThatIsNoFindingYetFailsAsAnInconclusiveVerdictDoes() {
        Runs fallen = new Runs()
                .labelled(null, true)
                .add("a", 31_275, 37_486, 37_498)
                .labelled(null, false)
                .add("b", 19_815, 20_580, 19_748);

        assertThat(fallen.compare().verdict()).isEqualTo(Verdict.REGRESSION);
        assertThat(fails(fallen, "b", null, "regression")).isFalse();
        assertThat(fails(fallen, "b", null, "inconclusive")).isTrue();
    }

    @Test
    void noChangeIsNotInconclusive() {
        Runs steady = new Runs().add("a", 999, 1000, 1001).add("b", 999, 1000, 1001);

        assertThat(fails(steady, "b", steady.arm("a"), "inconclusive")).isFalse();
    }

    @Test
    void aMixedVerdictCountsAsARegression() {
        assertThat(CiCheck.verdicts(List.of("Regression")))
                .containsExactlyInAnyOrder(Verdict.REGRESSION, Verdict.MIXED);
    }

    private static boolean fails(Runs runs, String variant, Arm baseline, String failOn) {
        List<RunReport> reports = runs.arm(variant).runs().stream()
                .map(run -> new RunReport(run, List.of()))
                .toList();
        return CiCheck.of(List.of(failOn), baseline)
                .check(reports, runs::experiment)
                .failed();
    }
}
