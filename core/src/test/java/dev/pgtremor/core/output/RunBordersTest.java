package dev.pgtremor.core.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Summary;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where one run ends and the next begins. */
class RunBordersTest {
    private static final List<String> SUMMARY = List.of(
            "transaction type: <builtin: select only>",
            "scaling factor: 1",
            "number of clients: 2",
            "duration: 15 s",
            "number of transactions actually processed: 1500",
            "latency average = 1.000 ms",
            "tps = 100.000000 (without initial connection time)");

    private final List<Summary> summaries = new ArrayList<>();
    private final List<Integer> intervals = new ArrayList<>();

    /** Standard error and standard output are two pipes, which are read in any order. */
    @ParameterizedTest
    @CsvSource({"5, 15, true", "5, 10, true", "5, 15, false", "1, 15, false"})
    void aLateProgressLineAnywhereInTheSummaryStaysInItsRun(int periodS, int lastS, boolean timed) {
        List<String> summary = SUMMARY.stream()
                .filter(line -> timed || !line.startsWith("duration"))
                .toList();
        List<String> loop = new ArrayList<>();
        for (int place = 0; place <= summary.size(); place++) {
            for (int second = periodS; second < lastS; second += periodS) {
                loop.add(progress(second));
            }
            loop.addAll(summary.subList(0, place));
            loop.add(progress(lastS));
            loop.addAll(summary.subList(place, summary.size()));
        }

        parse(String.join("\n", loop));

        assertThat(intervals).hasSize(summary.size() + 1).containsOnly(lastS / periodS);
        assertThat(summaries).extracting(Summary::tps, Summary::latencyMs).containsOnly(tuple(100.0, 1.0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "\nAnd with the patch:\n",
                "SQL script 1: a.sql\n - latency average = 9.000 ms\n - latency stddev = 9.000 ms\n"
            })
    void theFiguresAboveATpsAreItsOwnEvenWithoutAHeader(String between) {
        parse("latency average = 1.000 ms\ntps = 10.0 (without initial connection time)\n" + between
                + "latency average = 2.000 ms\ntps = 5.0 (without initial connection time)\n");

        assertThat(summaries)
                .extracting(Summary::tps, Summary::latencyMs)
                .containsExactly(tuple(10.0, 1.0), tuple(5.0, 2.0));
    }

    @Test
    void aRunWithoutALatencyDoesNotTakeThatOfTheNext() {
        parse("tps = 10.0 (without initial connection time)\n\nnumber of clients: 4\n"
                + "latency average = 2.000 ms\ntps = 5.0 (without initial connection time)\n");

        assertThat(summaries)
                .extracting(Summary::latencyMs, summary -> summary.parameters().get("clients"))
                .containsExactly(tuple(null, null), tuple(2.0, "4"));
    }

    private static String progress(int second) {
        return "progress: " + second + ".0 s, 100.0 tps, lat 1.000 ms stddev 0.500";
    }

    private void parse(String text) {
        OutputParser parser = OutputParser.ofAnyRuns(List.of(new PgbenchDialect()), new OutputParser.Listener() {
            private int count;

            @Override
            public void payload(Payload payload) {
                count += payload instanceof Interval ? 1 : 0;
            }

            @Override
            public void runEnded(Summary summary, boolean recognised, @Nullable Long zeroMs, boolean last) {
                summaries.add(summary);
                intervals.add(count);
                count = 0;
            }
        });
        text.lines().forEach(parser::line);
        parser.finish();
    }
}
