package dev.pgtremor.core.experiments;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.Runs;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.verdicts.Rules;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The ids that version 0.1.0 gave. InfluxDB's rows and the alerts' ledger go by them, so they must never change. */
class PinnedConclusionIdsTest {
    @Test
    void aSeriesWithOddLabelsKeepsItsId() {
        Parameters parameters = Parameters.of(Map.of("clients", "8", "script", "größer \"😀\""));

        assertThat(new Series.Key("a\nb", "17.10", "r\\1", parameters).id()).isEqualTo("series-191e731baa1a9929");
    }

    @Test
    void aSeriesAndItsFindingsKeepTheirIds() {
        Runs runs = new Runs()
                .at("clients=1")
                .add("a", 100, 101, 99, 100, 50)
                .at("clients=8")
                .add("a", 20);

        assertThat(ids(runs))
                .containsExactlyInAnyOrder(
                        "series-ddae0b58e4e7abce",
                        "series-ddae0b58e4e7abce.cv",
                        "run-0004.apart",
                        "series-4c0e711b1dab8ccd",
                        "series-d63430b0ba2067e0.curve");
    }

    @Test
    void aVerdictItsChangeAndASlowRunKeepTheirIds() {
        Runs runs = new Runs()
                .add("a", 100, 101, 99, 100)
                .add("größer", 80, 81, 79, 80)
                .add("größer", 50, List.of());

        assertThat(ids(runs))
                .containsExactlyInAnyOrder(
                        "series-d63430b0ba2067e0",
                        "series-ac1f66c1054ea75d",
                        "verdict-8b8d8c3d063fc9ba",
                        "verdict-8b8d8c3d063fc9ba.change",
                        "run-0008.pace");
    }

    @Test
    void aHistoryAndItsChangesKeepTheirIds() {
        Runs runs = new Runs();
        for (int revision = 0; revision < 18; revision++) {
            double tps = revision / 6 == 1 ? 80 : 100;
            runs.labelled("r" + revision, false).add("a", tps, tps + 1, tps - 1);
        }

        assertThat(ids(runs).filter(id -> id.startsWith(HistorySnapshot.ID_PREFIX)))
                .containsExactlyInAnyOrder(
                        "history-4f0a0934e31a1d81",
                        "history-4f0a0934e31a1d81.worse-1",
                        "history-4f0a0934e31a1d81.better-1");
    }

    @Test
    void theFindingsWithinARunKeepTheirIds() {
        Stream<Interval> intervals = IntStream.range(0, 60).mapToObj(second -> switch (second) {
            case 20 -> Interval.of(second, second + 1, 500, 8.0, 60.0);
            case 40 -> Interval.of(second, second + 1, 0, null, null);
            default -> Interval.of(second, second + 1, 1000, 4.0, 1.0);
        });

        assertThat(Recordings.findings(intervals.toList()))
                .extracting(Finding::id)
                .containsExactly("run.client.20000", "run.client.40000");
    }

    private static Stream<String> ids(Runs runs) {
        return runs.experiment().conclusions(Rules.USUAL).stream().map(Conclusion::id);
    }
}
