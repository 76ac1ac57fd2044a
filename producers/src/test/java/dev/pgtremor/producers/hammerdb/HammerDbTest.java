package dev.pgtremor.producers.hammerdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.runs.RunReport;
import dev.pgtremor.producers.inputs.Analysed;
import dev.pgtremor.producers.inputs.PastRuns;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The texts follow the forms of public logs. Their figures are made up. */
class HammerDbTest {
    private static final String START = """
            3 Virtual Users Created with Monitor VU
            Vuser 1:RUNNING
            Vuser 1:Beginning rampup time of 1 minutes
            Vuser 2:Processing 500 transactions with output suppressed...
            Vuser 3:Processing 500 transactions with output suppressed...
            Vuser 1:Timing test period of 2 in minutes
            """;
    private static final String USERS = "Vuser 1:2 Active Virtual Users configured\n";
    private static final String RESULT = "Vuser 1:TEST RESULT : System achieved 6000 NOPM from 13800 PostgreSQL TPM\n";
    private static final String FAILURE = "Error in Virtual User 2: no connection\nVuser 2:FINISHED FAILED\n";
    private static final String PROFILE = """
            PostgreSQL Hammerdb Time Profile Report @ Mon Mar 02 10:00:00 UTC 2026
            >>>>> VIRTUAL USER 2 : ELAPSED TIME : 100000ms
            >>>>> PROC: NEWORD
            CALLS: 4000\tMIN: 1.000ms\tAVG: 7.000ms\tMAX: 30.000ms\tTOTAL: 28000.000ms
            P99: 20.000ms\tP95: 9.000ms\tP50: 6.000ms\tSD: 900.000\tRATIO: 28.000%
            >>>>> SUMMARY OF 2 ACTIVE VIRTUAL USERS : MEDIAN ELAPSED TIME : 100000ms
            >>>>> PROC: PAYMENT
            CALLS: 8100\tMIN: 1.000ms\tAVG: 9.000ms\tMAX: 30.000ms\tTOTAL: 72900.000ms
            P99: 25.000ms\tP95: 9.000ms\tP50: 6.000ms\tSD: 900.000\tRATIO: 36.000%
            >>>>> PROC: NEWORD
            CALLS: 8000\tMIN: 1.000ms\tAVG: 6.500ms\tMAX: 30.000ms\tTOTAL: 52000.000ms
            P99: 18.000ms\tP95: 9.000ms\tP50: 6.000ms\tSD: 900.000\tRATIO: 26.000%
            >>>>> PROC: SLEV
            CALLS: 800\tMIN: 1.000ms\tAVG: 2.000ms\tMAX: 30.000ms\tTOTAL: 1600.000ms
            P99: 4.000ms\tP95: 3.000ms\tP50: 2.000ms\tSD: 900.000\tRATIO: 1.000%
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                USERS + RESULT,
                USERS + "Vuser 1:TEST RESULT : System achieved 13800 SQL Server TPM at 6000 NOPM\n",
                "Vuser 1:3 Virtual Users configured\n" + RESULT
            })
    void theResultIsNewOrdersASecondInEitherOrder(String end) {
        assertThat(runs(START + end))
                .extracting(
                        RunResult::tool,
                        RunResult::status,
                        RunResult::tps,
                        RunResult::durationS,
                        run -> run.parameters().toString())
                .containsExactly(tuple("hammerdb", RunStatus.COMPLETE, 100.0, 120.0, "clients=2"));
    }

    @Test
    void eachRunOfALogHasItsOwnStatus() {
        String whole = START + USERS + RESULT;

        assertThat(runs(whole + "Vuser 1:RUNNING\n" + FAILURE + START + FAILURE + USERS + RESULT + START + whole))
                .extracting(RunResult::status, run -> run.parameters().get("clients"))
                .containsExactly(
                        tuple(RunStatus.COMPLETE, "2"),
                        tuple(RunStatus.ABORTED, null),
                        tuple(RunStatus.ABORTED, "2"),
                        tuple(RunStatus.INCOMPLETE, "2"),
                        tuple(RunStatus.COMPLETE, "2"));
    }

    @Test
    void linesThatGrepKeptAreRunsWithTheirOwnUsers() {
        assertThat(runs(USERS + RESULT + USERS.replace(":2", ":8") + RESULT.replace("6000", "18000") + RESULT))
                .extracting(run -> run.parameters().get("clients"), RunResult::tps)
                .containsExactly(tuple("2", 100.0), tuple("8", 300.0), tuple(null, 100.0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\t", ""})
    void aTimeProfileGivesTheNewOrdersOfAllUsers(String separator) {
        assertThat(runs(PROFILE.replace("\t", separator)))
                .extracting(
                        RunResult::tps,
                        RunResult::latencyMs,
                        RunResult::latencyP99Ms,
                        run -> run.parameters().toString())
                .containsExactly(tuple(80.0, 6.5, 18.0, "clients=2 measure=time-profile"));
    }

    @Test
    void aProfileAfterTheConsoleLogAddsLatenciesAndKeepsTheResult() {
        assertThat(runs(START + USERS + RESULT + PROFILE))
                .extracting(RunResult::tps, RunResult::latencyMs)
                .containsExactly(tuple(100.0, 6.5));
    }

    @ParameterizedTest
    @CsvSource({"UTC, 0", "CET, 1", "+03, 3"})
    void theCounterIsIdleBeforeAndAfterTheRunWithoutAStall(String zone, int hours) {
        PastRuns past =
                Analysed.of(folder.resolve("log"), counter(zone, i -> i == 0 ? 0 : i < 3 || i > 32 ? 6 : 60_000));

        assertThat(past.reports().get(0).findings()).isEmpty();
        assertThat(past.counting())
                .extracting(RunResult::status, RunResult::intervals, RunResult::tps, RunResult::startMs)
                .containsExactly(tuple(
                        RunStatus.COMPLETE,
                        30L,
                        1000.0,
                        Instant.parse("2026-03-02T10:00:20Z")
                                .minus(Duration.ofHours(hours))
                                .toEpochMilli()));
        assertThat(past.warnings()).extracting(Warning::line).containsExactly(35L);
    }

    @Test
    void aStallInEachOfTwoJoinedCounterLogsIsFound() {
        String log = counter("UTC", i -> i % 20 == 0 ? 0 : 60_000 + 300 * (i % 3));

        assertThat(Analysed.of(folder.resolve("log"), log + log).reports())
                .flatExtracting(RunReport::findings)
                .extracting(Finding::fromS, Finding::toS)
                .containsExactly(tuple(190.0, 200.0), tuple(190.0, 200.0));
    }

    @Test
    void readingsWithoutTimestampsAreTenSecondsApartAndSaySo() {
        PastRuns past =
                Analysed.of(folder.resolve("log"), "0 PostgreSQL tpm\n600 PostgreSQL tpm\n1800 PostgreSQL tpm\n");

        assertThat(past.counting())
                .extracting(RunResult::tps, RunResult::transactions)
                .containsExactly(tuple(20.0, 400L));
        assertThat(past.warnings())
                .singleElement()
                .extracting(Warning::message)
                .asString()
                .contains("10 s apart");
    }

    private static String counter(String zone, IntUnaryOperator tpm) {
        return IntStream.range(0, 36)
                .mapToObj(i -> String.format(
                        Locale.ROOT,
                        "%d PostgreSQL tpm @ Mon Mar 02 10:%02d:%02d %s 2026\n",
                        tpm.applyAsInt(i),
                        i / 6,
                        i % 6 * 10,
                        zone))
                .collect(joining("", "Hammerdb Transaction Counter Log @ Mon Mar 02 10:00:00 UTC 2026\n", ""));
    }

    private List<RunResult> runs(String text) {
        return Analysed.of(folder.resolve("log"), text).counting();
    }
}
