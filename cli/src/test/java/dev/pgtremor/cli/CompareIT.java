package dev.pgtremor.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.Runs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that need no pipeline, through the launcher. */
class CompareIT {
    private Product product;

    @BeforeEach
    void home(@TempDir Path home) {
        product = new Product(home);
    }

    @Test
    void aRegressionExitsWithThreeAndABadCellWithTwo() throws IOException {
        Files.write(product.home.resolve("sweep.txt"), Runs.study("small-regression-sweep.txt"));
        Product.Started worse =
                product.start("compare", "sweep.txt", "--baseline", "sto-reverted", "--candidate", "master");
        Product.Started wrong =
                product.start("compare", "sweep.txt", "--baseline", "reverted", "--candidate", "master");

        assertThat(List.of(worse.exitStatus(), wrong.exitStatus())).containsExactly(3, 2);
        assertThat(worse.out()).startsWith("Regression: master has 2.3% less tps");
        assertThat(wrong.err()).contains("sweep.txt:1", "sto-reverted");
    }

    @Test
    void skipLeavesOutTheFirstSeconds() throws IOException {
        Files.writeString(product.home.resolve("cold.log"), log(10, 1000));
        Files.writeString(product.home.resolve("warm.log"), log(1000, 1000));

        assertThat(product.start("compare", "--baseline", "warm.log", "--candidate", "cold.log", "--json")
                        .json()
                        .get("change_pct")
                        .asDouble())
                .isLessThan(-40);
        assertThat(product.start(
                                "compare",
                                "--baseline",
                                "warm.log",
                                "--candidate",
                                "cold.log",
                                "--skip",
                                "5s",
                                "--json")
                        .json()
                        .get("change_pct")
                        .asDouble())
                .isZero();
        assertThat(product.start("compare", "--baseline", "warm.log", "--candidate", "cold.log", "--skip", "1m")
                        .exitStatus())
                .isEqualTo(2);
    }

    @Test
    void failOnAndAgainstGateARunWithoutAStack() throws IOException {
        assertThat(piped(Recordings.text("faults/select-faults.log"), "--fail-on", "stall,spike")
                        .exitStatus())
                .isEqualTo(3);
        assertThat(piped(Recordings.text("faults/select-faults.log"), "--fail-on", "stall")
                        .exitStatus())
                .isZero();
        assertThat(piped("", "--fail-on", "spikes").exitStatus()).isEqualTo(2);
        for (int tps : List.of(1000, 1005, 995, 1002)) {
            piped(log(tps, tps), "--experiment", "ci", "--variant", "master").succeeds();
        }

        assertThat(piped(log(1001, 1001), "--against", "ci/master").exitStatus())
                .isZero();
        Product.Started slower = piped(log(700, 700), "--against", "ci/master");
        assertThat(slower.exitStatus()).isEqualTo(3);
        assertThat(slower.err()).contains("Regression: this run has 30.0% less tps");
        assertThat(piped(log(700, 700), "--experiment", "ci", "--variant", "master", "--fail-on", "outlier-run")
                        .exitStatus())
                .isEqualTo(3);

        product.start("runs", "exclude", "last").succeeds();
        assertThat(product.start("analyze", "ci", "--json")
                        .json()
                        .at("/series/0/runs")
                        .asInt())
                .isEqualTo(4);
        product.start("runs", "include", "last").succeeds();
        assertThat(product.start("analyze", "ci", "--json")
                        .json()
                        .at("/series/0/findings")
                        .findValuesAsText("kind"))
                .containsExactly("fluctuation", "outlier-run");
    }

    @Test
    void aWrongReceiverUrlIsNamedAtUpWithoutShowingIt() throws IOException {
        Files.writeString(
                product.home.resolve("config.yaml"),
                "alerts:\n  - type: slack\n    url: htps://example.invalid/s3cr3t\n");
        Product.Started up = product.start("up", "--detach", "--verbose");

        assertThat(up.exitStatus()).isEqualTo(2);
        assertThat(up.err()).contains("config.yaml:3", "slack").doesNotContain("s3cr3t");
    }

    private Product.Started piped(String log, String... options) throws IOException {
        return product.fed(
                log,
                Stream.of(Stream.of("run", "--sample", "off"), Stream.of(options), Stream.of("-"))
                        .flatMap(Function.identity())
                        .toArray(String[]::new));
    }

    private static String log(int earlyTps, int lateTps) {
        return IntStream.rangeClosed(1, 10)
                        .mapToObj(i -> "progress: " + i + ".0 s, " + (i <= 5 ? earlyTps : lateTps)
                                + ".0 tps, lat 1.000 ms stddev 0.500\n")
                        .collect(joining())
                + "tps = " + (earlyTps + lateTps) / 2.0 + " (without initial connection time)\n";
    }
}
