package dev.pgtremor.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgtremor.core.Runs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that judge runs, and need no pipeline. */
class CompareIT {
    private final Product product;

    CompareIT(@TempDir Path home) {
        product = new Product(home);
    }

    @Test
    void aRegressionExitsWithThreeAndABadCellWithTwo() throws IOException {
        String table = product.file("sweep.txt", String.join("\n", Runs.study("small-regression-sweep.txt")));
        Product.Output worse = product.start("compare", table, "--baseline", "sto-reverted", "--candidate", "master");
        Product.Output wrong = product.run("compare", table, "--baseline", "reverted", "--candidate", "master");

        assertThat(List.of(worse.exitStatus(), wrong.exitStatus())).containsExactly(3, 2);
        assertThat(worse.out()).startsWith("Regression: master has 2.3% less tps");
        assertThat(wrong.err()).contains("sweep.txt:1", "sto-reverted");
    }

    @Test
    void skipLeavesOutTheFirstSeconds() throws IOException {
        assertThat(compareColdWithWarm().json().get("change_pct").asDouble()).isLessThan(-40);
        assertThat(compareColdWithWarm("--skip", "5s").json().get("change_pct").asDouble())
                .isZero();
        assertThat(compareColdWithWarm("--skip", "1m").exitStatus()).isEqualTo(2);
    }

    @Test
    void failOnMatchesTheKindsOfARunsFindings() throws IOException {
        assertThat(product.fed(PipedRun.TEXT, "run", "--fail-on", "stall,spike", "-")
                        .exitStatus())
                .isEqualTo(3);
        product.record(PipedRun.TEXT, "--fail-on", "stall").succeeds();
        assertThat(product.record(PipedRun.TEXT, "--fail-on", "spikes").exitStatus())
                .isEqualTo(2);
    }

    @Test
    void againstFailsOnlyASlowerRun() throws IOException {
        recordFourRunsOfMaster();

        product.record(ProgressLog.steady(1001), "--against", "ci/master").succeeds();
        Product.Output slower = product.record(ProgressLog.steady(700), "--against", "ci/master");
        assertThat(slower.exitStatus()).isEqualTo(3);
        assertThat(slower.err()).contains("Regression: this run has 30.0% less tps");
    }

    @Test
    void anOutlierFailsItsRunAndCanBeExcludedAndIncluded() throws IOException {
        recordFourRunsOfMaster();

        assertThat(recordMaster(700, "--fail-on", "outlier-run").exitStatus()).isEqualTo(3);

        product.run("runs", "exclude", "last").succeeds();
        assertThat(series().get("runs").asInt()).isEqualTo(4);
        assertThat(series().get("findings")).isEmpty();
        product.run("runs", "include", "last").succeeds();
        assertThat(series().get("findings").findValuesAsText("kind")).containsExactly("fluctuation", "outlier-run");
    }

    @Test
    void historyNamesTheRevisionAtWhichTheLevelChanged() throws IOException {
        Nights.archive(product.home, "nightly");

        assertThat(product.run("history", "nightly", "--json").succeeds().json().at("/histories/0/changes"))
                .singleElement()
                .satisfies(change -> {
                    assertThat(change.get("revision").asText()).isEqualTo(Nights.SLOWER);
                    assertThat(change.get("change_pct").asDouble()).isBetween(-12.0, -8.0);
                });
    }

    private Product.Output compareColdWithWarm(String... options) throws IOException {
        String cold = product.file("cold.log", ProgressLog.inHalves(10, 1000));
        String warm = product.file("warm.log", ProgressLog.steady(1000));
        return product.run(
                Product.words(List.of("compare", "--baseline", warm, "--candidate", cold), options, "--json"));
    }

    private void recordFourRunsOfMaster() throws IOException {
        for (int tps : List.of(1000, 1005, 995, 1002)) {
            recordMaster(tps).succeeds();
        }
    }

    private Product.Output recordMaster(int tps, String... options) throws IOException {
        return product.record(
                ProgressLog.steady(tps), Product.words(List.of("--experiment", "ci", "--variant", "master"), options));
    }

    private JsonNode series() throws IOException {
        return product.run("analyze", "ci", "--json").json().at("/series/0");
    }
}
