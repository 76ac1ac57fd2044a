package dev.pgtremor.core.verdicts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Usage;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Figure;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CostsTest {
    /** Four clients on one CPU, so each transaction queues behind three others. */
    private static final String QUEUEING = "latency=160 server_cpu_us=30 client_cpu_us=10 run_queue_us=100";

    private static final String WRITING = "latency=400 server_cpu_us=300 client_cpu_us=100 wal_bytes=500 wal_fpi=0";

    /**
     * Blocks on a machine whose speed varies by 13%, with 1% of noise in each figure. A side is given per transaction, as
     * "latency=160 server_cpu_us=30 IO:WalSync=50", in microseconds.
     */
    private static Runs study(long seed, int blocks, boolean paired, String baseline, String candidate) {
        Random random = new Random(seed);
        Runs runs = new Runs().at("clients=4");
        for (int block = 0; block < blocks; block++) {
            double slowness = Math.exp(0.13 * random.nextGaussian());
            side(runs.in(paired ? new Block("" + block, "b", "1", 20, true) : null), "a", baseline, slowness, random);
            side(runs.in(paired ? new Block("" + block, "a", "1", 20, true) : null), "b", candidate, slowness, random);
        }
        return runs;
    }

    private static void side(Runs runs, String variant, String figures, double slowness, Random random) {
        Map<String, Double> used = new HashMap<>();
        Stream.of(figures.split(" ")).map(pair -> pair.split("=")).forEach(pair -> {
            boolean time = pair[0].matches("latency|CPU|.*_us|.*:.*");
            used.put(pair[0], Double.parseDouble(pair[1]) * (time ? slowness : 1) * (1 + 0.01 * random.nextGaussian()));
        });
        double tps = 4e6 / used.remove("latency");
        Map<String, Double> waits = new HashMap<>();
        used.keySet().stream()
                .filter(name -> name.contains(":") || name.equals("CPU"))
                .toList()
                .forEach(event -> waits.put(event, used.remove(event) * tps / 1e6));
        used.replaceAll((name, each) -> 100_000 * each);
        runs.with(new Usage(100_000, used), new WaitSample(waits, 1000, null, null))
                .add(variant, tps);
    }

    private static Comparison paired(String baseline, String candidate) {
        return study(1, 10, true, baseline, candidate).compare();
    }

    private static Figure cost(Comparison comparison, String name) {
        return comparison.costs().stream()
                .filter(cost -> cost.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> sure(Comparison comparison) {
        return comparison.costs().stream()
                .filter(Figure::sure)
                .map(Figure::name)
                .toList();
    }

    @Test
    void thePartsAddUpToTheLatencyOfEachSide() {
        Runs runs = study(
                1,
                1,
                true,
                QUEUEING + " IO:WalSync=5",
                "latency=200 server_cpu_us=33 client_cpu_us=10 run_queue_us=90 CPU=50");
        List<Figure> parts =
                runs.compare().costs().stream().filter(Figure::part).toList();

        assertThat(parts)
                .extracting(Figure::name)
                .containsExactly("server_cpu_us", "client_cpu_us", "run_queue_us", "IO:WalSync", "rest_us");
        assertThat(parts.stream().mapToDouble(Figure::baseline).sum())
                .isCloseTo(1000 * runs.all().get(0).latencyMs(), within(1e-6));
        assertThat(parts.stream().mapToDouble(Figure::candidate).sum())
                .isCloseTo(1000 * runs.all().get(1).latencyMs(), within(1e-6));
        assertThat(parts).allMatch(part -> !part.sure() && part.interval() == null);
    }

    @Test
    void theRootIsNamedAndNotTheRunQueueThatFollowsFromIt() {
        Comparison comparison = paired(QUEUEING, "latency=172 server_cpu_us=33 client_cpu_us=10 run_queue_us=107.5");

        assertThat(sure(comparison)).contains("server_cpu_us", "run_queue_us").doesNotContain("client_cpu_us");
        assertThat(cost(comparison, "server_cpu_us").intervalPct().get(0)).isBetween(6.0, 10.0);
        assertThat(cost(comparison, "server_cpu_us").intervalPct().get(1)).isBetween(10.0, 14.0);
        assertThat(comparison.explanation())
                .matches(
                        "Each transaction takes 1\\d.?\\d? µs more: it needs [23].\\d+ µs more server CPU, and the other"
                                + " clients queue behind that.");
    }

    @Test
    void theRunQueueIsNamedWhereNothingElseChanged() {
        assertThat(paired(QUEUEING, "latency=200 server_cpu_us=30 client_cpu_us=10 run_queue_us=140")
                        .explanation())
                .endsWith("more waiting for a CPU.");
    }

    @Test
    void aSyncIsNamedBeforeTheLockThatQueuesBehindIt() {
        Comparison comparison = paired(
                WRITING + " CPU=300",
                WRITING.replace("latency=400", "latency=1600") + " IO:WalSync=300 LWLock:WALWrite=850");

        assertThat(comparison.explanation()).containsSubsequence("waiting on IO:WalSync and", "on LWLock:WALWrite");
        assertThat(cost(comparison, "IO:WalSync").changePct()).isNull();
    }

    @Test
    void moreWorkIsToldWithItsSizeAndEqualWorkIsSaidToBeEqual() {
        Comparison images = paired(WRITING, WRITING.replace("wal_bytes=500 wal_fpi=0", "wal_bytes=4500 wal_fpi=0.5"));
        Comparison slower = paired(WRITING, WRITING.replace("=400", "=440").replace("=300", "=340"));

        assertThat(sure(images)).containsExactly("wal_bytes", "wal_fpi");
        assertThat(images.explanation())
                .matches("Each transaction causes [34],\\d+ more bytes of WAL \\(\\+[78]\\d\\d.\\d%\\) and 0.\\d+ more"
                        + " full-page images.");
        assertThat(slower.explanation()).endsWith("more server CPU. It writes as much WAL as before.");
    }

    @Test
    void workThatOnlyKeptPaceWithTheClockIsListedButNotTold() {
        Comparison comparison =
                paired(WRITING, "latency=440 server_cpu_us=340 client_cpu_us=100 wal_bytes=550 wal_fpi=0");

        assertThat(sure(comparison)).contains("wal_bytes");
        assertThat(comparison.explanation()).endsWith("more server CPU.");
    }

    @Test
    void workThatIsKnownFarBetterThanTheThroughputIsToldEvenAtItsPace() {
        Runs runs = new Runs().at("clients=4");
        for (int block = 0; block < 10; block++) {
            runs.in(new Block("" + block, "b", "1", 20, true))
                    .with(new Usage(10_000, Map.of(Usage.SERVER_CPU, 1e6, Usage.WAL_BYTES, 3e6)))
                    .add("a", 1000)
                    .in(new Block("" + block, "a", "1", 20, true))
                    .with(new Usage(10_000, Map.of(Usage.SERVER_CPU, 1e6, Usage.WAL_BYTES, 3.09e6)))
                    .add("b", 960 + 20 * (block % 2));
        }

        assertThat(runs.compare().explanation()).endsWith("It causes 9 more bytes of WAL (+3.0%).");
    }

    @Test
    void severalPointsAreExplainedInPercent() {
        Runs runs = new Runs();
        Random random = new Random(1);
        for (int run = 0; run < 10; run++) {
            runs.at(run % 2 == 0 ? "clients=4 scale=1" : "clients=4 scale=100");
            side(runs, "a", WRITING, 1 + run % 2, random);
            side(runs, "b", WRITING.replace("=400", "=460").replace("=300", "=360"), 1 + run % 2, random);
        }

        assertThat(runs.compare().explanation())
                .matches("Each transaction takes 1\\d.\\d% more time: it needs (1[89]|2[01]).\\d% more server CPU\\..*")
                .doesNotContain("µs");
    }

    @Test
    void theLatencyIsTheClientsWholeCycleWhateverPgbenchPrinted() {
        // These runs print the latency of four clients.
        Runs runs = new Runs()
                .at("clients=6")
                .with(new Usage(1, Map.of(Usage.SERVER_CPU, 1000.0)))
                .block("b", 1000, 1000);

        assertThat(cost(runs.compare(), "rest_us").baseline()).isCloseTo(5000, within(1e-6));
    }

    @Test
    void aPairedStudyGivesTheShareOnlyOfAWaitThatSurelyChanged() {
        String usual = WRITING.replace("latency=400", "latency=800") + " CPU=300 IO:DataFileRead=100";

        assertThat(paired(usual + " IO:WalSync=100", usual + " IO:WalSync=250").waits())
                .extracting(Comparison.Wait::name)
                .containsExactly("IO:WalSync");
    }

    @Test
    void timeThatWasMeasuredTwiceCountsOnce() {
        // A read from the kernel's cache is a wait and CPU time, and a lone client queues while its backend runs.
        Comparison comparison = paired(
                "latency=40 server_cpu_us=30 client_cpu_us=10 run_queue_us=25 CPU=30",
                "latency=50 server_cpu_us=40 client_cpu_us=10 run_queue_us=35 IO:DataFileRead=8");

        assertThat(sure(comparison)).containsExactly("server_cpu_us");
        assertThat(cost(comparison, "rest_us").candidate()).isCloseTo(0, within(0.5));
    }

    @Test
    void whatOneSideDidNotMeasureIsLeftInTheRestAndIsNoChange() {
        Comparison comparison = paired(QUEUEING + " IO:WalSync=15", "latency=160 server_cpu_us=30");

        assertThat(comparison.costs()).extracting(Figure::name).containsExactly("server_cpu_us", "rest_us");
        assertThat(sure(comparison)).isEmpty();
    }

    @Test
    void aServerElsewhereIsSplitByItsWaitsAlone() {
        Comparison comparison = study(
                        1, 10, false, "latency=500 CPU=100 IO:WALSync=100", "latency=900 CPU=100 IO:WalSync=500")
                .compare();

        assertThat(comparison.costs())
                .extracting(Figure::name)
                .containsExactly("server_running_us", "IO:WalSync", "rest_us");
        assertThat(sure(comparison)).containsExactly("IO:WalSync");
    }

    @Test
    void housekeepingThatIsDividedAmongFewerTransactionsIsNoChange() {
        assertThat(sure(paired(
                        QUEUEING + " wal_bytes=0.02 page_faults=0.001",
                        QUEUEING + " wal_bytes=0.04 page_faults=0.002")))
                .isEmpty();
    }

    @Test
    void identicalSidesSeldomHaveASureCost() {
        String side = QUEUEING + " IO:WalSync=10 wal_bytes=500 wal_fpi=1 buffer_hits=20 context_switches=4";

        assertThat(IntStream.range(0, 200)
                        .filter(seed -> !sure(study(seed, 3 + seed % 4, true, side, side)
                                        .compare())
                                .isEmpty()))
                .hasSizeLessThanOrEqualTo(4);
    }

    @Test
    void aRegressionsFindingSaysWhy() {
        assertThat(study(1, 10, true, QUEUEING, "latency=172 server_cpu_us=33 client_cpu_us=10 run_queue_us=107.5")
                        .findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.message()).contains("10 paired blocks", "more server CPU"));
    }
}
