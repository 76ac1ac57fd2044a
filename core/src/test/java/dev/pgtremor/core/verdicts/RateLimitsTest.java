package dev.pgtremor.core.verdicts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Verdict;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RateLimitsTest {
    private final Runs runs = new Runs();

    @ParameterizedTest
    @CsvSource({
        "rate=4000, rate=3000, 3000, 1.4",
        "rate=4000, rate=3990, 3990, 1.4",
        "rate=unknown, rate=unknown, 3000, 1.4",
        "rate=unknown, rate=unknown, 3000, 2.4",
        "rate=unknown, rate=unknown, 5000, 9",
        "rate=4000, rate=unknown, 3000, 1.4",
        "clients=4, clients=4 rate=3000, 3000, 1.4"
    })
    void sidesUnderDifferentLimitsAreNotJudged(String before, String after, double tps, double latencyMs) {
        Comparison comparison = compare(before, after, tps, latencyMs);

        assertThat(comparison.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(comparison.points()).extracting(Comparison.Point::verdict).containsOnly(Verdict.INCONCLUSIVE);
        assertThat(comparison.message()).contains("the rate limits");
        assertThat(comparison.furtherRuns()).isNull();
        assertThat(runs.findings()).isEmpty();
        assertThat(Standing.of(runs.arm("a"), runs.arm("b"), Rules.USUAL).again())
                .isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "rate=4000, rate=4000, 3000, 2.4, REGRESSION",
        "rate=unknown, rate=unknown, 4010, 1.4, IMPROVEMENT",
        "rate=4000, rate=unknown, 3990, 2.4, REGRESSION",
        "rate=unknown, rate=unknown, 3000, 900, REGRESSION"
    })
    void underOneLimitLatencyIsJudgedAlsoWhereASideFallsBehind(
            String before, String after, double tps, double latencyMs, Verdict expected) {
        assertThat(compare(before, after, tps, latencyMs).verdict()).isEqualTo(expected);
    }

    /** The baseline has 4,000 tps at 2 ms. */
    private Comparison compare(String before, String after, double tps, double latencyMs) {
        for (double noise : new double[] {1, 1.002, 0.998, 1.001}) {
            add(before, "a", 4000, 2 * noise);
            add(after, "b", tps, latencyMs * noise);
        }
        return runs.compare();
    }

    private void add(String point, String variant, double tps, double latencyMs) {
        Summary summary = new Summary(
                "pgbench",
                null,
                Parameters.NONE,
                60.0,
                Math.round(60 * tps),
                null,
                tps,
                null,
                null,
                latencyMs,
                null,
                null,
                null);
        runs.at(point).add(variant, tps, List.of(summary, new RunEnd(0, false)));
    }
}
