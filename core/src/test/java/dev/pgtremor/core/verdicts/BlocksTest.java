package dev.pgtremor.core.verdicts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.SampledRun;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.Usage;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BlocksTest {
    /** The machine's speed in each block. */
    private static final double[] MACHINE = {1000, 1240, 810, 1100, 930, 1300, 760, 1050, 880, 1170};

    /** The candidate's ratios, about a loss of 3%. */
    private static final double[] RATIOS = {0.96, 0.98, 0.97, 0.955, 0.985, 0.97, 0.965, 0.975, 0.96, 0.98};

    private static Runs slower(Runs runs, String variant, int blocks) {
        IntStream.range(0, blocks).forEach(i -> runs.block(variant, MACHINE[i], MACHINE[i] * RATIOS[i]));
        return runs;
    }

    private static Runs slower(int blocks) {
        return slower(new Runs(), "b", blocks);
    }

    private static List<String> caveats(Comparison comparison) {
        return comparison.caveats().stream().map(Comparison.Caveat::kind).toList();
    }

    private static ServerInfo server(String version) {
        return new ServerInfo(version, 180000, 1, "socket", true, Map.of());
    }

    @Test
    void theIntervalIsThatOfAPairedTTestOnTheLogRatios() {
        Comparison comparison = slower(10).compare();

        // The log ratios have a mean of -0.030507 and a standard deviation of 0.010311, and t is 3.2498.
        assertThat(comparison.verdict()).isEqualTo(Verdict.REGRESSION);
        assertThat(comparison.intervalPct().get(0)).isCloseTo(-4.027, within(0.002));
        assertThat(comparison.intervalPct().get(1)).isCloseTo(-1.971, within(0.002));
        assertThat(comparison.points().get(0).ratioSdPct()).isCloseTo(1.031, within(0.001));
        assertThat(comparison.design()).isEqualTo(Comparison.Design.PAIRED);
        assertThat(comparison.message()).contains("3.0% less tps than a in 10 paired blocks");
        assertThat(caveats(comparison)).containsExactly("one-cpu");
    }

    @Test
    void theSameRunsWithoutTheirBlocksAreInconclusiveAndAreToldToPair() {
        Runs runs = new Runs().with(server("18"));
        IntStream.range(0, 10).forEach(i -> runs.add("a", MACHINE[i]).add("b", MACHINE[i] * RATIOS[i]));

        assertThat(runs.compare().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(runs.compare().design()).isEqualTo(Comparison.Design.INTERLEAVED);
        assertThat(runs.compare().blocks()).isNull();
        assertThat(caveats(runs.compare())).containsExactly("try-paired");
    }

    @Test
    void theOrderOfTheRunsDoesNotMatter() {
        Runs runs = slower(10);
        List<RunResult> shuffled = new ArrayList<>(runs.arm("b").runs());
        Collections.shuffle(shuffled, new Random(1));

        assertThat(Comparisons.compare(runs.arm("a"), new Arm("b", shuffled), Rules.USUAL))
                .isEqualTo(runs.compare());
    }

    @Test
    void aStudyStopsOnlyWithEnoughEvidence() {
        Standing early = Standing.of(slower(5).arm("a"), slower(5).arm("b"), Rules.USUAL);

        assertThat(early.comparison().verdict()).isEqualTo(Verdict.REGRESSION);
        assertThat(early.settled()).isFalse();
        assertThat(early.again()).isNotNull();
        assertThat(Standing.of(slower(10).arm("a"), slower(10).arm("b"), Rules.USUAL)
                        .settled())
                .isTrue();
    }

    @Test
    void theFurtherRunsAreWholeBlocksThatWouldSettleIt() {
        assertThat(slower(2).compare().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(slower(2).compare().furtherRuns()).isEven().isBetween(4, 10);
    }

    @Test
    void theJobRaisesOneRegressionAndTakesTheMachinesNoiseForNoFinding() {
        assertThat(slower(10).findings()).extracting(Finding::kind).containsExactly(Finding.Kind.REGRESSION);
        assertThat(slower(5).findings()).isEmpty();
    }

    @Test
    void theOtherSideIsNoBusyHostAndATurnsPauseIsNoCause() {
        Function<Labels, List<Finding>> findings = labels -> new SampledRun(true, labels)
                .seeing("host.server_cpu_pct=100 host.other_cpu_pct=200 host.client_stopped_pct=40")
                .steady(20)
                .seeing("host.server_cpu_pct=100 host.other_cpu_pct=200 host.client_stopped_pct=100")
                .pause()
                .seeing("host.server_cpu_pct=100 host.other_cpu_pct=200 host.client_stopped_pct=40")
                .steady(10)
                .findings();

        assertThat(findings.apply(Labels.NONE))
                .extracting(Finding::kind, Finding::cause)
                .containsExactlyInAnyOrder(tuple(Finding.Kind.SPIKE, "client"), tuple(Finding.Kind.BUSY_HOST, null));
        assertThat(findings.apply(Labels.NONE.inBlock(new Block("1", "a", "1", 20, true))))
                .extracting(Finding::kind, Finding::cause)
                .containsExactly(tuple(Finding.Kind.SPIKE, "unknown"));
    }

    @Test
    void aBlockWithOneSideMissingOrCutShortCountsForNeither() {
        Runs runs = slower(10)
                .in(new Block("missing", "b", "1", 20, true))
                .add("a", 5000)
                .in(new Block("cut", "b", "1", 20, true))
                .add("a", 100, List.of(new RunEnd(130, true)))
                .in(new Block("cut", "a", "1", 20, true))
                .add("b", 9000);

        assertThat(runs.compare().blocks()).isEqualTo(10);
        assertThat(runs.compare().intervalPct()).isEqualTo(slower(10).compare().intervalPct());
        assertThat(runs.compare().caveats())
                .anySatisfy(caveat -> assertThat(caveat.message()).startsWith("in 2 blocks only one side"));
    }

    @Test
    void aCandidateThatCrashesInEveryBlockIsARegression() {
        Runs runs = new Runs()
                .in(new Block("1", "b", "1", 20, true))
                .add("a", 1000)
                .in(new Block("1", "a", "1", 20, true))
                .add("b", 2000, List.of(new RunEnd(2, false)));

        assertThat(runs.compare().verdict()).isEqualTo(Verdict.REGRESSION);
        assertThat(runs.compare().message()).contains("1 of 1 run of b failed");
    }

    @Test
    void theBaselinesBlocksWithAnotherCandidateAreNotThisOnes() {
        Runs runs = slower(slower(10), "c", 4)
                .in(new Block("crash", "c", "1", 20, true))
                .add("a", 1000, List.of(new RunEnd(2, false)));

        assertThat(runs.compare()).isEqualTo(slower(10).compare());
        assertThat(Comparisons.compare(runs.arm("a"), runs.arm("c"), Rules.USUAL)
                        .blocks())
                .isEqualTo(4);
        assertThat(Comparisons.compare(runs.arm("b"), runs.arm("c"), Rules.USUAL)
                        .design())
                .isEqualTo(Comparison.Design.SEQUENTIAL);
    }

    @Test
    void runsWithAndWithoutTurnsAreNeverPooled() {
        Runs pairedLast = slower(new Runs().add("a", 5000, 5010).add("b", 7000, 7010), "b", 10);
        Runs pairedFirst = slower(10).add("a", 5000, 5010, 5020).add("b", 7000, 7010, 7020);

        assertThat(pairedLast.compare().intervalPct())
                .isEqualTo(slower(10).compare().intervalPct());
        assertThat(pairedFirst.compare().changePct()).isCloseTo(39.9, within(0.1));
        assertThat(caveats(pairedLast.compare())).contains("other-design");
        assertThat(caveats(pairedFirst.compare())).contains("other-design").doesNotContain("one-cpu");
    }

    @Test
    void eachPointOfAGridHasItsOwnRatios() {
        Runs runs = slower(new Runs().at("clients=1"), "b", 10).at("clients=8");
        IntStream.range(0, 6).forEach(i -> runs.block("b", MACHINE[i], MACHINE[i] * (RATIOS[i] - 0.2)));

        assertThat(runs.compare().blocks()).isEqualTo(16);
        assertThat(runs.compare().worst()).hasToString("clients=8 tool=pgbench");
        assertThat(runs.compare().points())
                .extracting(Comparison.Point::verdict)
                .containsOnly(Verdict.REGRESSION);
        assertThat(runs.compare().intervalPct())
                .allSatisfy(end -> assertThat(end).isBetween(-15.0, -12.0));
    }

    @Test
    void whatTheTurnsDoNotCoverIsSaid() {
        Runs runs = new Runs()
                .in(new Block("1", "b", "2-3", 20, false))
                .add("a", 1000)
                .in(new Block("1", "a", "2-3", 20, false))
                .add("b", 900);

        assertThat(caveats(runs.compare())).containsExactly("shared-background", "single-run");
        assertThat(runs.compare().message()).contains("this rests on single blocks");
    }

    @Test
    void twoBuildsAreToldByTheirExecutablesOrElseByTheirVersions() {
        Runs builds = new Runs().built("x").add("a", 1000).built("y").add("b", 900);
        Runs versions =
                new Runs().with(server("13")).add("a", 1000).with(server("14")).add("b", 900);
        Runs relabelled = new Runs()
                .built("x")
                .labelled("r1", false)
                .add("a", 1000)
                .labelled("r2", false)
                .add("b", 900);

        assertThat(caveats(builds.compare())).contains("one-build");
        assertThat(caveats(versions.compare())).contains("one-build");
        assertThat(caveats(relabelled.compare())).doesNotContain("one-build");
    }

    @Test
    void cpuTimeIsThatOfTheClientAndOfTheWholeServer() {
        Runs runs = new Runs();
        for (int i = 0; i < 4; i++) {
            runs.with(new Usage(100, Map.of(Usage.SERVER_CPU, 3000.0 + i, Usage.CLIENT_CPU, 1000.0)))
                    .add("a", 1000)
                    .with(new Usage(
                            50,
                            Map.of(Usage.SERVER_CPU, 1500.0 + i, Usage.CLIENT_CPU, 500.0, Usage.BACKGROUND_CPU, 200.0)))
                    .add("b", 1000);
        }

        Comparison comparison =
                Comparisons.compare(runs.arm("a"), runs.arm("b"), new Rules(99, 1, 2, Metric.CPU, Set.of()));

        assertThat(comparison.message()).startsWith("Regression: b has 10.0% more CPU time per transaction than a");
        assertThat(caveats(comparison)).contains("cpu-only");
    }
}
