package dev.pgtremor.core.verdicts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.locks.LockCounts;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.tables.BareNumbers;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.core.tables.TableRuns;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComparisonsTest {
    private static final List<Payload> CRASH =
            List.of(new ToolLine(ToolLine.Kind.ERROR, "client 0 aborted"), new RunEnd(2, false));

    private final Runs runs = new Runs();

    @Test
    void aLonePointIsWelchsTest() {
        Comparison comparison =
                runs.add("a", 100, 102, 98, 101).add("b", 90, 94, 88, 92).compare();

        // The logarithms differ by -0.09698, with an error of 0.01658 at 4.93 degrees of freedom.
        assertThat(comparison.changePct()).isCloseTo(-9.24, within(0.02));
        assertThat(comparison.intervalPct().get(1)).isCloseTo(-2.9, within(0.15));
        assertThat(comparison.verdict()).isEqualTo(Verdict.REGRESSION);
    }

    @ParameterizedTest
    @CsvSource({"1.0, NO_CHANGE", "1.008, NO_CHANGE", "1.012, IMPROVEMENT", "0.988, REGRESSION"})
    void aSureChangeOfLessThanOnePercentIsNone(double factor, Verdict expected) {
        assertThat(runs.add("a", 1000, 1001, 999, 1000)
                        .add("b", 1000 * factor, 1001 * factor, 999 * factor, 1000 * factor)
                        .compare()
                        .verdict())
                .isEqualTo(expected);
    }

    @Test
    void anInconclusiveVerdictSaysHowManyRunsWouldSettleItAndTheyDo() {
        int further = runs.add("a", 100, 103, 97).add("b", 96, 99, 93).compare().furtherRuns();
        assertThat(runs.compare().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(further).isBetween(6, 30);

        IntStream.range(0, further / 2)
                .forEach(i -> runs.add("a", 97 + 3 * (i % 3)).add("b", 93 + 3 * (i % 3)));
        assertThat(runs.compare().verdict()).isEqualTo(Verdict.REGRESSION);
    }

    @Test
    void aKneeIsNamedAndAVeryNoisyPointHidesNothing() {
        runs.at("clients=1").add("a", 100, 150, 70).add("b", 60, 90, 140);
        runs.at("clients=8").add("a", 800, 804, 797).add("b", 801, 797, 803);
        runs.at("clients=64").add("a", 2000, 2010, 1990).add("b", 1800, 1810, 1792);
        Comparison comparison = runs.at("clients=128")
                .add("a", 1900, 1910, 1890)
                .add("b", 900, 905, 896)
                .compare();

        assertThat(comparison.points())
                .extracting(point -> point.verdict().worse())
                .containsExactly(false, false, true, true);
        assertThat(List.of(
                        comparison.onset(),
                        comparison.worst(),
                        comparison.baseline().peak()))
                .extracting(point -> point.get("clients"))
                .containsExactly("64", "128", "64");
    }

    @Test
    void surelyWorseHereAndSurelyBetterThereIsMixed() {
        assertThat(runs.at("clients=1")
                        .add("a", 100, 101, 99)
                        .add("b", 80, 81, 79)
                        .at("clients=8")
                        .add("a", 100, 101, 99)
                        .add("b", 150, 151, 149)
                        .compare()
                        .verdict())
                .isEqualTo(Verdict.MIXED);
    }

    @Test
    void aCrashingPatchDoesNotWin() {
        Comparison comparison = runs.at("clients=1")
                .add("a", 100, 101, 99)
                .add("b", 150, 151, 149)
                .at("clients=64")
                .add("a", 500)
                .add("b", 900, CRASH)
                .compare();

        assertThat(comparison.verdict()).isEqualTo(Verdict.REGRESSION);
        assertThat(comparison.message()).contains("1 of 4 runs of b failed", "1 point ran on one side only");
        assertThat(runs.add("a", 500, CRASH).compare().verdict()).isEqualTo(Verdict.IMPROVEMENT);
    }

    @Test
    void ctrlCIsNoFailure() {
        Comparison comparison = runs.add("a", 1000, 1001, 999)
                .add("b", 1000, 1001, 999)
                .add("b", 10, List.of(new RunEnd(130, true)))
                .compare();

        assertThat(comparison.verdict()).isEqualTo(Verdict.NO_CHANGE);
        assertThat(comparison.caveats()).extracting(Comparison.Caveat::kind).contains("incomplete-runs");
    }

    @Test
    void aStalledRunCannotAloneCarryAVerdictButSeveralCan() {
        runs.add("a", 100, 101, 99).with(Interval.of(10, 20, 0, null, null)).add("b", 50);
        assertThat(runs.compare().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(runs.add("b", 51, 49).compare().verdict()).isEqualTo(Verdict.REGRESSION);
    }

    @Test
    void aSettingThatIsAlwaysRecordedIsUnknownWhereARunLacksIt() {
        Comparison comparison = runs.with(
                        new ServerInfo("18", 180000, 1, "socket", true, Map.of("data_checksums", "off")))
                .add("a", 100, 101)
                .with(new ServerInfo(
                        "18", 180000, 1, "socket", true, Map.of("data_checksums", "on", "block_size", "8192")))
                .add("b", 100, 101)
                .compare();

        assertThat(comparison.differences()).containsExactly(new Comparison.Difference("data_checksums", "off", "on"));
    }

    @Test
    void whatIsConstantWithinEachSideIsWhatIsCompared() {
        Comparison comparison = runs.at("clients=4 mode=simple")
                .with(server(1, "128MB"), new WaitSample(Map.of("CPU", 3.0, "LWLock:WALWriteLock", 1.0)))
                .add("a", 100, 101)
                .at("clients=4 mode=prepared")
                .with(server(2, "8GB"), new WaitSample(Map.of("CPU", 1.0, "LWLock:WALWrite", 1.0)))
                .add("b", 150, 151)
                .compare();

        assertThat(comparison.differences())
                .containsExactly(
                        new Comparison.Difference("mode", "simple", "prepared"),
                        new Comparison.Difference("shared_buffers", "128MB", "8GB"));
        assertThat(comparison.waits())
                .contains(new Comparison.Wait("LWLock:WALWriteLock", "share", 0.25, 0.5, null))
                .hasSize(2);
        assertThat(comparison.caveats())
                .extracting(Comparison.Caveat::kind)
                .containsExactly("not-interleaved", "one-server-start", "few-samples");
    }

    @Test
    void interleavedRunsOnOneServerHaveNoCaveat() {
        assertThat(runs.with(server(1, "1GB"))
                        .add("a", 100)
                        .add("b", 101, 102)
                        .add("a", 99)
                        .compare()
                        .caveats())
                .isEmpty();
    }

    @Test
    void sidesThatShareNoValueOfAVaryingParameterDoNotPairUnlessItIsIgnored() {
        runs.at("clients=1")
                .add("a", 100)
                .at("clients=2")
                .add("a", 101)
                .at("clients=4")
                .add("b", 100);

        assertThat(Comparisons.mismatch(runs.arm("a"), runs.arm("b"), Rules.USUAL))
                .get()
                .asString()
                .contains("no value of clients", "1, 2");
        assertThat(Comparisons.mismatch(runs.arm("a"), runs.arm("b"), new Rules(99, 1, 2, null, Set.of("clients"))))
                .isEmpty();
    }

    @Test
    void underARateLimitLatencyIsJudged() {
        runs.at("rate=100");
        for (double latencyMs : new double[] {1, 1.01, 0.99}) {
            runs.add("a", 100, List.of(summary(100, null, latencyMs), new RunEnd(0, false)))
                    .add("b", 100, List.of(summary(100, null, 2 * latencyMs), new RunEnd(0, false)));
        }

        assertThat(runs.compare())
                .extracting(Comparison::metric, Comparison::verdict)
                .containsExactly(Metric.LATENCY, Verdict.REGRESSION);
    }

    @Test
    void aGapFromConnectingIsShownBothWays() {
        runs.add("a", 1, List.of(summary(1200, 900.0, 1), new RunEnd(0, false)))
                .add("b", 1, List.of(summary(1140, 1125.0, 1), new RunEnd(0, false)));

        assertThat(runs.compare().caveats())
                .filteredOn(caveat -> caveat.kind().equals("connect-time"))
                .singleElement()
                .extracting(Comparison.Caveat::message)
                .asString()
                .contains("-5.0%", "+25.0%");
    }

    @Test
    void onlyTheLatestRevisionCounts() {
        assertThat(runs.add("a", 1000, 1001, 999)
                        .labelled("one", false)
                        .add("b", 500, 501)
                        .labelled("two", false)
                        .add("b", 1000, 1001, 999)
                        .compare()
                        .verdict())
                .isEqualTo(Verdict.NO_CHANGE);
    }

    @Test
    void publishedSweepsGiveTheirKnownResults() {
        Comparison small = table("small-regression-sweep.txt", "sto-reverted", "master");
        Comparison knee = table("threshold-sweep.txt", "thres=0", "thresh=10");

        assertThat(List.of(
                        small.verdict(),
                        knee.verdict(),
                        table("connect-time-sweep.txt", "old/exl", "new/exl").verdict()))
                .containsExactly(Verdict.REGRESSION, Verdict.REGRESSION, Verdict.INCONCLUSIVE);
        assertThat(small.changePct()).isCloseTo(-2.3, within(0.1));
        assertThat(knee.onset()).hasToString("scale=32");
    }

    @Test
    void steadierButSlowerIsAnAnswer() {
        Function<String, Arm> arm = name -> new Arm(
                name,
                BareNumbers.read(name, Runs.study(name), TableOptions.USUAL).orElseThrow());

        assertThat(Comparisons.compare(arm.apply("kernel-3.2-b.txt"), arm.apply("kernel-4.5-b.txt"), Rules.USUAL))
                .extracting(Comparison::verdict, Comparison::spread)
                .containsExactly(Verdict.REGRESSION, Comparison.Spread.STEADIER);
    }

    @Test
    void lockCountsShowTheQueueMovingOn() {
        Function<String, Arm> arm = name -> {
            LockCounts counts = new LockCounts();
            Runs.study(name).forEach(counts::line);
            return new Arm(name, List.of(), counts.blocksPerAcquisition());
        };

        assertThat(Comparisons.compare(arm.apply("lwlocks-before.log"), arm.apply("lwlocks-after.log"), Rules.USUAL)
                        .waits())
                .extracting(Comparison.Wait::name, wait -> Math.round(wait.changePct()))
                .containsExactly(tuple("CLogControlLock", 159L), tuple("ProcArrayLock", -40L));
    }

    @Test
    void lockLinesOfEveryVersionAreSummedByName() {
        LockCounts counts = new LockCounts();
        Stream.of(
                        "PID 1 lwlock 4: shacq 9 exacq 1 blk 1",
                        "PID 2 lwlock main 4: shacq 4294967290 exacq",
                        "> 0 blk 429496729 spindelay 0",
                        "PID 3 lwlock my lock 0x7f01: shacq 1 exacq 1 blk 1 spindelay 0",
                        "PID 3 lwlock my lock 0x7f02: shacq 2 exacq 0 blk 0")
                .forEach(counts::line);

        assertThat(counts.blocksPerAcquisition()).isEqualTo(Map.of("ProcArrayLock", 0.1, "my lock", 0.25));
    }

    private static Comparison table(String name, String baseline, String candidate) {
        List<Arm> arms = TableRuns.read(
                        name,
                        Runs.study(name),
                        new TableOptions(List.of(baseline, candidate), List.of(), null, null),
                        warning -> {})
                .orElseThrow();
        return Comparisons.compare(arms.get(0), arms.get(1), Rules.USUAL);
    }

    private static Summary summary(double tps, Double withConnecting, double latencyMs) {
        return new Summary(
                "pgbench",
                null,
                Parameters.NONE,
                null,
                1L,
                null,
                tps,
                withConnecting,
                null,
                latencyMs,
                null,
                null,
                null);
    }

    private static ServerInfo server(long startedMs, String buffers) {
        return new ServerInfo("18", 180000, startedMs, "socket", true, Map.of("shared_buffers", buffers));
    }
}
