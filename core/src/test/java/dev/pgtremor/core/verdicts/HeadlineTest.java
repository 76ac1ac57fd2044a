package dev.pgtremor.core.verdicts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Runs;
import org.junit.jupiter.api.Test;

class HeadlineTest {
    @Test
    void thePointThatDecidedComesBeforeAnUnsureChangeOverAllPoints() {
        Runs runs = new Runs().at("clients=1").add("a", 1000).add("b", 1010);
        runs.at("clients=8").add("a", 1000).add("b", 3000);

        assertThat(runs.compare().message())
                .startsWith("Improvement: b has 200.0% more tps than a at clients=8 (99% interval +")
                .contains("; over the 2 points it has 74.1% more tps, which is not sure (99% interval -");
    }

    @Test
    void aMixedVerdictNamesAWorsePointAndABetterOne() {
        Runs runs = new Runs().at("clients=1").add("a", 999, 1000, 1001).add("b", 899, 900, 901);
        runs.at("clients=8").add("a", 999, 1000, 1001).add("b", 1999, 2000, 2001);

        assertThat(runs.compare().message())
                .startsWith("Mixed: b has 10.0% less tps than a at clients=1 (")
                .contains(
                        "; at clients=8 it is surely better, with 100.0% more tps; over the 2 points it has 34.2% more tps (");
    }
}
