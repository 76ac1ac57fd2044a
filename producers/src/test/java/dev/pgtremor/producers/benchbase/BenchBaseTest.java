package dev.pgtremor.producers.benchbase;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.producers.inputs.Analysed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The texts have the columns that BenchBase writes. Their figures are made up. */
class BenchBaseTest {
    private static final String RESULTS_HEADER = "Time (seconds),Throughput (requests/second),"
            + latencies("millisecond", "Average,Minimum,25th Percentile,Median,75th Percentile")
            + ",tp (req/s) scaled\n";
    private static final String SAMPLES_HEADER = "Time (seconds),Requests,Throughput (requests/second),"
            + latencies("microseconds", "Minimum,25th Percentile,Median,Average,75th Percentile") + "\n";
    private static final String RESULTS = RESULTS_HEADER + window(0, 40, 20) + window(5, 60, 20);
    private static final String SUMMARY = """
            {
             "Final State": "DONE",
             "Elapsed Time (nanoseconds)": 10000400000,
             "Benchmark Type": "tpcc",
             "scalefactor": "3",
             "terminals": "2",
             "Measured Requests": 501,
             "Latency Distribution": {"99th Percentile Latency (microseconds)": 31000, "Average Latency (microseconds)": 20500},
             "Throughput (requests/second)": 50.1,
             "Goodput (requests/second)": 49.0
            }
            """;

    @TempDir
    Path folder;

    @Test
    void windowsAreIntervalsAndTheirMeanIsTheRunsTps() {
        assertThat(runs(RESULTS))
                .extracting(
                        RunResult::tool,
                        RunResult::status,
                        RunResult::intervals,
                        RunResult::transactions,
                        RunResult::tps,
                        RunResult::latencyMs)
                .containsExactly(tuple("benchbase", RunStatus.COMPLETE, 2L, 500L, 50.0, 20.0));
    }

    @Test
    void numbersAsALocaleOrASpreadsheetWritesThemGiveTheSameRun() {
        assertThat(runs(RESULTS.replace("40.000", "4.00E+01").replace('(', '\uff08')))
                .isEqualTo(runs(RESULTS));
        assertThat(runs(RESULTS.replace('.', ','))).isEqualTo(runs(RESULTS));
        assertThat(runs("My run\r\n" + RESULTS.replace(',', ';').replace('.', ',') + ";;;\n"))
                .isEqualTo(runs(RESULTS));
    }

    @Test
    void aLastWindowThatTheRunEndedInIsNoDipButASlowOneIs() {
        assertThat(runs(RESULTS + window(10, 12, 20)))
                .extracting(RunResult::tps, RunResult::transactions)
                .containsExactly(tuple(50.0, 560L));
        assertThat(runs(RESULTS + window(10, 20, 60)))
                .extracting(RunResult::tps)
                .containsExactly(40.0);
    }

    @Test
    void samplesHaveMicrosecondsAndAnEmptySecondHasNoLatency() {
        assertThat(runs(SAMPLES_HEADER + second(0, 60) + "1,0,0.000" + ",-1".repeat(9) + "\n" + second(2, 60)))
                .extracting(RunResult::intervals, RunResult::tps, RunResult::latencyMs)
                .containsExactly(tuple(3L, 40.0, 20.0));
    }

    @Test
    void aStallInTheRawTransactionsIsFoundAtItsTime() {
        StringBuilder raw = new StringBuilder(raw(0));
        for (int ms = 0; ms < 40_000; ms += ms == 20_000 ? 2000 : 20) {
            raw.append(transaction(ms, ms == 20_000 ? 2_000_000 : 19_000));
        }
        RunReport report =
                Analysed.of(folder.resolve("any"), raw.toString()).reports().get(0);

        assertThat(report.result().transactions()).isEqualTo(1901);
        assertThat(report.result().startMs()).isEqualTo(1_772_445_600_000L);
        assertThat(report.result().latencyP99Ms()).isCloseTo(19, within(0.02));
        assertThat(report.findings()).extracting(Finding::fromS).containsExactly(20.0);
    }

    @Test
    void theFilesOfEachRunInAFolderAreOneRun() throws IOException {
        Path results = Files.createDirectory(folder.resolve("results"));
        for (String run : List.of("tpcc_2026-03-02_10-00-00.", "tpcc_2026-03-02_11-00-00.")) {
            Files.writeString(results.resolve(run + "results.csv"), RESULTS);
            Files.writeString(results.resolve(run + "results.NewOrder.csv"), RESULTS_HEADER + window(0, 20, 30));
            Files.writeString(results.resolve(run + "summary.json"), SUMMARY);
            // The second run's raw.csv is cut short, so its intervals come from results.csv.
            Files.writeString(results.resolve(run + "raw.csv"), raw(run.contains("_10-") ? 500 : 100));
        }

        assertThat(Analysed.of(results).counting())
                .extracting(
                        RunResult::intervals,
                        RunResult::tps,
                        RunResult::transactions,
                        run -> run.parameters().toString())
                .containsExactly(
                        tuple(10L, 50.1, 501L, "clients=2 scale=3 script=tpcc"),
                        tuple(2L, 50.1, 501L, "clients=2 scale=3 script=tpcc"));
    }

    @Test
    void aSummaryAloneIsARunAndTellsOfAnError() {
        assertThat(runs(SUMMARY.replace("DONE", "ERROR")))
                .extracting(
                        RunResult::status,
                        RunResult::tps,
                        RunResult::latencyMs,
                        RunResult::latencyP99Ms,
                        RunResult::durationS)
                .containsExactly(tuple(RunStatus.ABORTED, 50.1, 20.5, 31.0, 10.0));
    }

    @Test
    void aTornRowIsAWarningAndRowsOutOfOrderAreRefused() {
        assertThat(Analysed.of(folder.resolve("any"), RESULTS + "10,55.0").warnings())
                .extracting(Warning::line)
                .containsExactly(4L);
        assertThatThrownBy(() -> runs(RESULTS + RESULTS)).hasMessageContaining("any:5: the time goes back");
        assertThatThrownBy(() -> runs(raw(100) + transaction(0, 1))).hasMessageContaining("any:102: this row's start");
        assertThatThrownBy(() -> runs(SUMMARY.replace("49.0\n}", ""))).hasMessageContaining("not a whole summary");
    }

    private static String latencies(String unit, String first) {
        return (first + ",90th Percentile,95th Percentile,99th Percentile,Maximum")
                .replaceAll("[^,]+", "$0 Latency (" + unit + ")");
    }

    private static String window(int fromS, int tps, int latencyMs) {
        return fromS + "," + tps + ".000" + ("," + latencyMs + ".000").repeat(9) + ",0.050\n";
    }

    private static String second(int fromS, int count) {
        return fromS + "," + count + "," + count + ".000,1000,2000,3000,20000,30000,40000,50000,60000,70000\n";
    }

    private static String raw(int transactions) {
        return "Transaction Type Index,Transaction Name,Start Time (microseconds),Latency (microseconds),Worker Id (start number),Phase Id (index in config file)\n"
                + IntStream.range(0, transactions)
                        .mapToObj(i -> transaction(20 * i, 19_000))
                        .collect(joining());
    }

    private static String transaction(int startMs, int latencyUs) {
        return String.format(
                Locale.ROOT,
                "1,NewOrder,%d.%03d000,%d,0,0\n",
                1_772_445_600 + startMs / 1000,
                startMs % 1000,
                latencyUs);
    }

    private List<RunResult> runs(String text) {
        return Analysed.of(folder.resolve("any"), text).counting();
    }
}
