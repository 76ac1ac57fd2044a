package dev.pgtremor.core.verdicts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.results.Comparison;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WaitsTest {
    private final Runs runs = new Runs();

    @ParameterizedTest
    @CsvSource({"1000, 1000, 200", "1000, 20,", "20, 1000,", "20, 20,"})
    void aChangeInPercentNeedsEnoughSightingsOnBothSides(int looksBefore, int looksAfter, Long changePct) {
        runs.with(waits(0.125, looksBefore))
                .add("a", 100)
                .with(waits(0.375, looksAfter))
                .add("b", 100);

        assertThat(runs.compare().waits())
                .filteredOn(wait -> wait.name().equals("LWLock:WALWrite"))
                .containsExactly(new Comparison.Wait(
                        "LWLock:WALWrite", "share", 0.125, 0.375, changePct == null ? null : changePct.doubleValue()));
    }

    @Test
    void anEventOfThreeSightingsIsLeftOut() {
        runs.with(waits(0.1, 10)).add("a", 100).with(waits(0.3, 10)).add("b", 100);

        assertThat(runs.compare().waits()).extracting(Comparison.Wait::name).containsExactly("CPU");
    }

    @Test
    void eachPointHasItsOwnShares() {
        runs.at("clients=1").with(waits(0.25, 100)).add("a", 100).add("b", 100);
        runs.at("clients=64").add("a", 900).with(waits(0.75, 100)).add("b", 500);

        assertThat(runs.compare().points())
                .extracting(Comparison.Point::describeWaits)
                .containsExactly(
                        "CPU 75% -> 75%, LWLock:WALWrite 25% -> 25%", "CPU 75% -> 25%, LWLock:WALWrite 25% -> 75%");
    }

    private static WaitSample waits(double onWal, int looks) {
        return new WaitSample(Map.of("CPU", 1 - onWal, "LWLock:WALWrite", onWal), looks, null, null);
    }
}
