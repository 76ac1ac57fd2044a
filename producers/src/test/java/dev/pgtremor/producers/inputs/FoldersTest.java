package dev.pgtremor.producers.inputs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.archive.ArchiveStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Console output and logs of pgbench -l, as they lie in a folder. */
class FoldersTest {
    private static final long START_S = 1_750_000_000;

    @TempDir
    Path folder;

    @Test
    void outputWithoutProgressLinesKeepsTheIntervalsOfItsAggregateLog() throws IOException {
        save("output.txt", output(1000, 60));
        save("pgbench_log.77", aggregate(START_S, 1, 60, second -> second == 30 || second == 31 ? 0 : 1035));

        RunReport report = only();

        assertThat(report.result())
                .extracting(RunResult::intervals, RunResult::tps)
                .containsExactly(60L, 1000.0);
        assertThat(report.findings())
                .extracting(Finding::kind, Finding::fromS)
                .contains(tuple(Finding.Kind.STALL, 30.0));
    }

    @Test
    void aSampledLogGivesItsIntervalsAndItsStddevToOutputThatHasNeither() throws IOException {
        save("output.txt", output(1000, 20));
        save(
                "pgbench_log.77",
                IntStream.range(1, 400)
                        .mapToObj(i -> "0 " + i * 50 + " " + (i % 2 == 0 ? 500 : 1500) + " 0 " + (START_S + i / 20)
                                + " " + i % 20 * 50_000 + "\n")
                        .collect(joining()));

        RunResult run = only().result();

        assertThat(run.intervals()).isEqualTo(20);
        assertThat(run.stddevMs()).isBetween(0.49, 0.51);
        // Its intervals have none, so that of a part of the run is unknown, and not 0.
        PastRuns later = new PastRuns(
                new ArchiveStore(folder.resolve(".home")),
                new ImportOptions(Labels.NONE, 75, 0),
                TableOptions.USUAL,
                5);
        assertThat(later.add(folder.toString()).counting())
                .extracting(RunResult::stddevMs)
                .containsOnlyNulls();
    }

    @Test
    void aMuchFinerLogTakesThePlaceOfProgressLines() throws IOException {
        save("output.txt", "progress: 30.0 s, 1000.0 tps, lat 1.000 ms stddev 0.100\n" + output(1000, 40));
        save("pgbench_log.77", aggregate(START_S, 1, 40, second -> 999));

        assertThat(only().result().intervals()).isEqualTo(40);
    }

    /** Each log lacks a last interval, so that it is nearer to the count of the next slower run than to its own. */
    @ParameterizedTest
    @CsvSource({"run%d.txt, run%d.900", "out-%d.log, tx_%d.900", "%d.txt, pgbench_log.90%d", "all.txt, pgbench_log.90%d"
    })
    void eachOfSeveralRunsFindsItsOwnLog(String outputs, String logs) throws IOException {
        for (int run = 1; run <= 3; run++) {
            int tps = 1300 - 100 * run;
            save(outputs.replace("%d", "" + run), output(tps, 120));
            save(logs.replace("%d", "" + run), aggregate(START_S + 200 * run, 10, 11, interval -> 10 * tps));
        }
        save("notes.txt", "Three runs after a restart.\n");

        assertThat(Analysed.of(folder).reports())
                .extracting(
                        report -> report.result().tps(),
                        report -> report.result().startMs() / 1000 - START_S)
                .containsExactly(tuple(1200.0, 200L), tuple(1100.0, 400L), tuple(1000.0, 600L));
    }

    @Test
    void aRunWithoutALogDoesNotTakeThatOfAnother() throws IOException {
        save("a-warm-up.txt", output(1020, 120));
        save("b-measured.txt", output(1000, 120));
        save("pgbench_log.77", aggregate(START_S, 10, 11, interval -> 10_000));

        assertThat(Analysed.of(folder).reports())
                .extracting(report -> report.result().intervals())
                .containsExactly(0L, 11L);
    }

    @Test
    void aKilledRunIsOneRunWithItsLog() throws IOException {
        save(
                "output.txt",
                IntStream.rangeClosed(1, 12)
                        .mapToObj(second -> "progress: " + second + ".0 s, 1000.0 tps, lat 1.000 ms stddev 0.100\n")
                        .collect(joining()));
        save("pgbench_log.77", aggregate(START_S, 1, 11, second -> 1000));

        assertThat(only().result().status()).isEqualTo(RunStatus.INCOMPLETE);
    }

    @Test
    void aLogThatFitsNoOutputSaysSo() throws IOException {
        save("output.txt", output(1000, 120));
        save("pgbench_log.77", aggregate(START_S, 1, 10, second -> 1000));

        PastRuns past = Analysed.of(folder);

        assertThat(past.reports()).hasSize(2);
        assertThat(past.warnings()).singleElement().asString().contains("fits no run");
    }

    @ParameterizedTest
    @CsvSource({"0", "3"})
    void theSecondsBeforeTheFirstTransactionDoNotLowerTheThroughput(int empty) throws IOException {
        save("pgbench_log.77", aggregate(START_S, 1, 40, second -> second < empty ? 0 : second == empty ? 300 : 1000));

        assertThat(only().result().tps()).isBetween(999.0, 1001.0);
    }

    @ParameterizedTest
    @CsvSource({
        "500, 1000, -5, steps back",
        "500, 1000, -7200, steps back",
        "500, 501, -100000, out of step",
        "500, 501, 90, out of step",
        "500, 501, 100000000, out of step"
    })
    void aWrongTimeInALogOfTransactionsCostsNoSecondAndNoTransaction(int from, int to, long offS, String warning)
            throws IOException {
        save("pgbench_log.77", transactions(from, to, offS));

        assertThat(only().result())
                .extracting(RunResult::transactions, RunResult::intervals, run -> Math.round(run.tps()))
                .containsExactly(1000L, 20L, 50L);
        assertThat(Analysed.of(folder).warnings()).singleElement().satisfies(one -> {
            assertThat(one.line()).isEqualTo(501);
            assertThat(one.message()).contains(warning);
        });
    }

    @ParameterizedTest
    @CsvSource({"0, -100000", "999, 100000"})
    void aWrongTimeAtEitherEndMakesNoRunOfItsOwn(int line, long offS) throws IOException {
        save("pgbench_log.77", transactions(line, line + 1, offS));

        assertThat(only().result().transactions()).isEqualTo(999);
        assertThat(Analysed.of(folder).warnings()).singleElement().asString().contains("far from all the others");
    }

    @Test
    void aWrongTimeDoesNotSplitAnAggregateLog() throws IOException {
        save(
                "pgbench_log.77",
                aggregate(START_S, 1, 20, second -> 1000)
                        + aggregate(START_S + 15, 1, 10, second -> 1000)
                        + aggregate(START_S + 99_999, 1, 1, second -> 1000)
                        + aggregate(START_S + 26, 1, 9, second -> 1000));

        assertThat(only().result())
                .extracting(RunResult::intervals, RunResult::tps)
                .containsExactly(40L, 1000.0);
        assertThat(Analysed.of(folder).warnings()).extracting(Warning::line).containsExactly(21L, 31L);
    }

    @ParameterizedTest
    @CsvSource({"5, 99999999999999.0", "5, 500.0", "5, 1.0", "5, 1750000000.0", "1, 9999999.0", "10, 9999999.0"})
    void oneAbsurdTimeAmongProgressLinesIsAWarning(int line, String stamp) throws IOException {
        save(
                "output.txt",
                IntStream.rangeClosed(1, 10)
                                .mapToObj(second -> "progress: " + (second == line ? stamp : second + ".0")
                                        + " s, 1000.0 tps, lat 1.000 ms stddev 0.100\n")
                                .collect(joining())
                        + output(1000, 10));

        assertThat(only().result())
                .extracting(RunResult::intervals, RunResult::status)
                .containsExactly(9L, RunStatus.COMPLETE);
        assertThat(Analysed.of(folder).warnings()).extracting(Warning::line).containsExactly((long) line);
    }

    /** Fifty a second. The times of some lines are off. */
    private static String transactions(int from, int to, long offS) {
        return IntStream.range(0, 1000)
                .mapToObj(i -> i % 2 + " " + i / 2 + " 500 0 " + (START_S + i / 50 + (i >= from && i < to ? offS : 0))
                        + " " + i % 50 * 20_000 + "\n")
                .collect(joining());
    }

    private static String output(int tps, int seconds) {
        return "transaction type: <builtin: select only>\nnumber of clients: 1\nnumber of threads: 1\nduration: "
                + seconds + " s\nnumber of transactions actually processed: " + tps * seconds
                + "\nlatency average = 1.000 ms\ntps = " + tps + ".000000 (without initial connection time)\n";
    }

    private static String aggregate(long startS, int periodS, int intervals, IntUnaryOperator counts) {
        return IntStream.range(0, intervals)
                .mapToObj(i -> {
                    long count = counts.applyAsInt(i);
                    return startS + (long) i * periodS + " " + count + " " + count * 1000 + " " + count * 1_010_000
                            + (count == 0 ? " 0 0\n" : " 800 1300\n");
                })
                .collect(joining());
    }

    private void save(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private RunReport only() {
        List<RunReport> reports = Analysed.of(folder).reports();
        assertThat(reports).hasSize(1);
        return reports.get(0);
    }
}
