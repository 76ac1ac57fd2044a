package dev.pgtremor.core.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputParserTest {
    private static final String LINE = "progress: %s s, 100.0 tps, lat 1.000 ms stddev 0.500\n";

    @ParameterizedTest
    @CsvSource({
        "pg9.6/tpcb, COMPLETE, 5, 1916.052201, 4",
        "pg13/select-timestamps, COMPLETE, 4, 23750.501612, 2",
        "pg14/server-crash, ABORTED, 3, 8823.085473, 4",
        "pg18/two-scripts, COMPLETE, 4, 2520.477461, 2",
        "pg18/retries, COMPLETE, 4, 382.272758, 4",
        "pg18/reconnect, COMPLETE, 2, 64.927813, 2",
        "pg9.6/no-progress, COMPLETE, 0, 6161.657239, 2",
        "sysbench/read-write, COMPLETE, 6, 365.29, 4",
        "sysbench/rate, COMPLETE, 6, 193.4, 2"
    })
    void realOutputGivesTheToolsOwnFigures(String name, RunStatus status, long intervals, double tps, String clients) {
        RunResult run =
                Recordings.report(Recordings.text("formats/" + name + ".log")).result();

        assertThat(List.of(
                        run.status(),
                        run.intervals(),
                        run.tps(),
                        run.parameters().get("clients"),
                        run.unreadableLines()))
                .containsExactly(status, intervals, tps, clients, 0L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"pg9.6", "pg11", "pg13", "pg14", "pg15", "pg18"})
    void everyVersionIsReadLineForLine(String version) {
        for (String name : List.of(
                "tpcb",
                "rate-limit",
                "two-scripts",
                "empty-seconds",
                "select-timestamps",
                "one-client-aborted",
                "server-crash",
                "too-many-clients",
                "script-error")) {
            String text = Recordings.text("formats/" + version + "/" + name + ".log");
            RunResult run = Recordings.report(text).result();

            assertThat(Recordings.parse(text)).as(name).hasSize(1);
            assertThat(run.intervals())
                    .as(name)
                    .isEqualTo(text.lines()
                            .filter(line -> line.startsWith("progress:"))
                            .count());
            assertThat(run.status())
                    .as(name)
                    .isEqualTo(name.matches(".*(aborted|crash|many|error).*") ? RunStatus.ABORTED : RunStatus.COMPLETE);
        }
        assertThat(Recordings.parse(Recordings.text("formats/" + version + "/init.log")))
                .isEmpty();
    }

    @Test
    void theOptionalFiguresOfAProgressLineAreToldApart() {
        assertThat(
                        intervals(
                                "progress: 1.0 s, 246.8 tps, lat 16.225 ms stddev NaN, 3 failed, lag 1.756 ms, 2685 skipped, 7 retried, 9 retries"))
                .containsExactly(
                        new Interval(0, 1, 246.8, 16.225, null, null, null, true, 1.756, 3L, 2685L, 7L, 9L, null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.000", "-nan", "nan", "NaN", "-nan(ind)", "-1.#IO"})
    void anEmptyIntervalHasNoLatency(String spelling) {
        assertThat(intervals("progress: 1.0 s, 0.0 tps, lat " + spelling + " ms stddev " + spelling))
                .containsExactly(Interval.of(0, 1, 0, null, null));
    }

    @Test
    void theSummaryOf94IsRead() {
        RunResult run = Recordings.report("""
                transaction type: SELECT only
                number of clients: 8
                number of transactions actually processed: 80/80
                latency average: 0.000 ms
                tps = 10.5 (including connections establishing)
                tps = 11.5 (excluding connections establishing)""").result();

        assertThat(Arrays.asList(run.parameters().get("script"), run.latencyMs(), run.tps(), run.tpsWithConnecting()))
                .containsExactly("select-only", null, 11.5, 10.5);
    }

    @Test
    void aTornLineIsKeptAndCountedAndIsNoStall() {
        String text = progress("1.0", "2.0") + "progress: 3.0 s, 10pgbench: error: x\n" + progress("4.0");

        assertThat(Recordings.parse(text).get(0))
                .contains(new ToolLine(ToolLine.Kind.UNREADABLE, "progress: 3.0 s, 10pgbench: error: x"));
        assertThat(intervals(text)).extracting(Interval::fromS).containsExactly(0.0, 1.0, 3.0);
        assertThat(Recordings.report(text).result().unreadableLines()).isEqualTo(1);
    }

    @Test
    void anErrorAtTheEndOfAProgressLineLosesNeither() {
        String text =
                "progress: 1.0 s, 100.0 tps, lat 1.000 ms stddev 0.500pgbench: error: client 3 aborted in command 1\n";

        assertThat(intervals(text)).hasSize(1);
        assertThat(Recordings.report(text).result().status()).isEqualTo(RunStatus.ABORTED);
    }

    @Test
    void epochStampsBecomeSecondsSinceTheStartEvenWhenTheClockStepsBack() {
        assertThat(intervals(progress("1798177500.216", "1798177505.216", "1798177400.216", "1798177405.217")))
                .extracting(Interval::toS)
                .containsExactly(5.0, 10.0, 15.0, 20.001);
    }

    @Test
    void anExcerptDoesNotReachBackToTheStart() {
        assertThat(intervals(progress("300.0", "301.0")))
                .extracting(Interval::fromS)
                .containsExactly(299.0, 300.0);
        assertThat(intervals(progress("10.0", "20.0")))
                .extracting(Interval::fromS)
                .containsExactly(0.0, 10.0);
    }

    @Test
    void runsInOneFileAreToldApartEvenWhenOneWasKilled() {
        String text = Stream.of("pg9.6/tpcb", "pg14/no-progress", "pg18/tpcb")
                .map(name -> Recordings.text("formats/" + name + ".log"))
                .collect(joining("", "", progress("1.0", "2.0", "1.0")));

        assertThat(Recordings.parse(text))
                .extracting(
                        run -> run.stream().filter(Interval.class::isInstance).count())
                .containsExactly(5L, 0L, 5L, 2L, 1L);
    }

    @Test
    void aLastProgressLineAfterTheSummaryStaysInItsRun() {
        assertThat(Recordings.parse(progress("1.0", "2.0")
                        + "transaction type: x\nduration: 3 s\ntps = 1.0 (without initial connection time)\n"
                        + progress("3.0")))
                .hasSize(1);
    }

    @Test
    void sysbenchsLatencyIsNeverAMean() {
        assertThat(
                        intervals(
                                "[1000s] threads: 8, tps: 901.00, reads: 1.00, writes: 3.00, response time: 7430.00us (95%), errors: 0.00"))
                .extracting(Interval::latencyMs, Interval::percentileMs, Interval::percentile)
                .containsExactly(tuple(null, 7.43, 95));
    }

    @Property(seed = "5", tries = 400)
    void damagedOutputNeverThrowsAndNeverYieldsNaN(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> names = List.of(
                "pg18/rate-limit",
                "pg9.6/empty-seconds",
                "pg18/select-timestamps",
                "sysbench/rate",
                "pg13/two-scripts");
        StringBuilder text =
                new StringBuilder(Recordings.text("formats/" + names.get(random.nextInt(names.size())) + ".log"));
        for (int i = 0; i < 12; i++) {
            int at = random.nextInt(text.length() - 30);
            int from = random.nextInt(text.length() - 30);
            text.replace(
                    at,
                    at + random.nextInt(4),
                    random.nextBoolean()
                            ? text.substring(from, from + random.nextInt(30))
                            : "9".repeat(random.nextInt(25)));
        }
        for (List<Payload> run : Recordings.parse(text.toString())) {
            assertThat(new String(Codec.encode(Recordings.report(Recordings.events("run", Labels.NONE, run))), UTF_8))
                    .doesNotContain("\"NaN\"", "Infinity\"", "\":-");
        }
    }

    private static String progress(String... stamps) {
        return Stream.of(stamps).map(LINE::formatted).collect(joining());
    }

    private static List<Interval> intervals(String text) {
        return Recordings.parse(text).get(0).stream()
                .filter(Interval.class::isInstance)
                .map(Interval.class::cast)
                .toList();
    }
}
