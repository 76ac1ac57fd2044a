package dev.pgtremor.producers.turns;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.ServerSample;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TurnSamplesTest {
    private static final ServerSample SERVER = new ServerSample(Map.of("commits_per_s", 500.0, "connections", 4.0));

    @Test
    void ratesAreByTheSidesOwnSeconds() {
        assertThat(TurnSamples.restate(SERVER, 0.5, false))
                .isEqualTo(new ServerSample(Map.of("commits_per_s", 1000.0, "connections", 4.0)));
    }

    @Test
    void aSharedServersRatesBelongToNeitherSide() {
        assertThat(TurnSamples.restate(SERVER, 0.5, true)).isEqualTo(new ServerSample(Map.of("connections", 4.0)));
    }

    @Test
    void neitherOurOwnStopsNorTheOtherSideCanBeBlamed() {
        Culprit backup = Culprit.ofProcess(9L, "tar");
        HostSample host = new HostSample(
                Map.of(
                        "client_cpu_pct",
                        15.0,
                        "cpu_idle_pct",
                        40.0,
                        "client_stopped_pct",
                        10.0,
                        "other_cpu_pct",
                        50.0,
                        "busiest_cpu_pct",
                        35.0),
                Map.of(
                        Culprit.CPU,
                        Culprit.ofProcess(7L, "postgres"),
                        Culprit.STOPPED,
                        Culprit.ofProcess(8L, "postgres"),
                        Culprit.IO,
                        backup));

        assertThat(TurnSamples.restate(host, 0.5, false))
                .isEqualTo(new HostSample(
                        Map.of("client_cpu_pct", 30.0, "cpu_idle_pct", 40.0), Map.of(Culprit.IO, backup)));
    }
}
