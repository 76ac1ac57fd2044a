package dev.pgtremor.core.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.experiments.Series;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The bytes that the ids of imported runs and of series are hashed from, as version 0.1.0 wrote them. If they change,
 * a log that is replayed again is stored a second time.
 */
class PinnedBytesTest {
    private static final String ODD_TEXT = "a\"\\/\n\t\u0001\u007f größer 測 😀 <&>";
    private static final String ODD_JSON = "a\\\"\\\\/\\n\\t\\u0001\u007f größer 測 \\uD83D\\uDE00 <&>";
    private static final Parameters PARAMETERS =
            Parameters.of(Map.of("clients", "8", "a", "007", "b", "0.000001", "c", "-2.5", "d", "2.50", "e", "1e3"));
    private static final String PARAMETERS_JSON =
            "{\"a\":\"007\",\"b\":0.000001,\"c\":-2.5,\"clients\":8,\"d\":\"2.50\",\"e\":\"1e3\"}";

    @ParameterizedTest
    @CsvSource({
        "0, 0.0",
        "-0.0, -0.0",
        "100, 100.0",
        "0.001, 0.001",
        "0.0001, 1.0E-4",
        "0.30000000000000004, 0.30000000000000004",
        "-12.5, -12.5",
        "9999999.999, 9999999.999",
        "10000000, 1.0E7",
        "123456789.125, 1.23456789125E8",
        "4.9E-324, 4.9E-324",
        "NaN, \"NaN\"",
        "Infinity, \"Infinity\""
    })
    void aFigureOfAnIntervalIsWrittenAsReleased(double latencyMs, String written) {
        assertThat(json(Interval.of(0, 1, 2.5, latencyMs, null)))
                .isEqualTo("{\"v\":1,\"type\":\"interval\",\"from_s\":0.0,\"to_s\":1.0,\"tps\":2.5,\"latency_ms\":"
                        + written + ",\"rate_limited\":false}");
    }

    @Test
    void anEventWithEveryFigureOfAnIntervalIsWrittenAsReleased() {
        Interval interval = new Interval(1, 2, 3.25, 4.0, 5.0, 6.0, 95, true, 7.0, 8L, 9L, 10L, 11L, 12);

        assertThat(json(new Event("r", 3, 9, "client", "e", "v", interval)))
                .isEqualTo("{\"v\":1,\"run\":\"r\",\"seq\":3,\"time_ms\":9,\"source\":\"client\",\"experiment\":\"e\","
                        + "\"variant\":\"v\",\"data\":{\"type\":\"interval\",\"from_s\":1.0,\"to_s\":2.0,\"tps\":3.25,"
                        + "\"latency_ms\":4.0,\"stddev_ms\":5.0,\"percentile_ms\":6.0,\"percentile\":95,"
                        + "\"rate_limited\":true,\"lag_ms\":7.0,\"failed\":8,\"skipped\":9,\"retried\":10,"
                        + "\"retries\":11,\"threads\":12}}");
    }

    @Test
    void aSummaryIsWrittenAsReleased() {
        assertThat(json(new Summary("pgbench", "18", PARAMETERS, 60.0, 5L, 0L, 1e7, 2.5, 3.0, 1e-4, 0.5, 9.0, 99)))
                .isEqualTo("{\"v\":1,\"type\":\"summary\",\"tool\":\"pgbench\",\"tool_version\":\"18\",\"parameters\":"
                        + PARAMETERS_JSON + ",\"duration_s\":60.0,\"transactions\":5,\"failed\":0,\"tps\":1.0E7,"
                        + "\"tps_with_connecting\":2.5,\"connect_ms\":3.0,\"latency_ms\":1.0E-4,\"stddev_ms\":0.5,"
                        + "\"percentile_ms\":9.0,\"percentile\":99}");
        assertThat(json(new Summary(
                        null, null, Parameters.NONE, null, null, null, null, null, null, null, null, null, null)))
                .isEqualTo("{\"v\":1,\"type\":\"summary\",\"parameters\":{}}");
    }

    @Test
    void labelsAreWrittenAsReleased() {
        assertThat(json(Labels.NONE))
                .isEqualTo("{\"v\":1,\"experiment\":\"default\",\"variant\":\"default\",\"as_baseline\":false,"
                        + "\"params\":{}}");
        assertThat(json(new Labels(ODD_TEXT, "v", "r1", true, PARAMETERS)))
                .isEqualTo("{\"v\":1,\"experiment\":\"" + ODD_JSON
                        + "\",\"variant\":\"v\",\"revision\":\"r1\",\"as_baseline\":true,\"params\":" + PARAMETERS_JSON
                        + "}");
    }

    @Test
    void theKeyOfASeriesIsWrittenAsReleased() {
        assertThat(json(new Series.Key("e", "v", "r1", PARAMETERS)))
                .isEqualTo("{\"v\":1,\"experiment\":\"e\",\"variant\":\"v\",\"revision\":\"r1\",\"workload\":"
                        + PARAMETERS_JSON + "}");
        assertThat(json(new Series.Key("e", "v", null, Parameters.of(Map.of("größe", ODD_TEXT)))))
                .isEqualTo("{\"v\":1,\"experiment\":\"e\",\"variant\":\"v\",\"workload\":{\"größe\":\"" + ODD_JSON
                        + "\"}}");
    }

    private static String json(Object value) {
        return new String(Codec.encode(value), UTF_8);
    }
}
