package dev.pgtremor.core.verdicts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.ServerLog;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.results.Comparison;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class UnfitRunsTest {
    static Stream<Arguments> flaws() {
        return Stream.of(
                Arguments.of(
                        "checkpoint",
                        new ServerLog(ServerLog.Kind.CHECKPOINT, "LOG", "checkpoint starting: wal"),
                        "raise max_wal_size"),
                Arguments.of(
                        "old-snapshot",
                        new ServerSample(Map.of("xmin_held_s", 60.0, "xmin_age", 9000.0)),
                        "end that transaction"),
                Arguments.of(
                        "busy-host",
                        new HostSample(Map.of(
                                "cpus", 2.0, "cpu_idle_pct", 0.0, "server_cpu_pct", 80.0, "other_cpu_pct", 100.0)),
                        "stop that work"),
                Arguments.of("client-bound", new HostSample(Map.of("client_thread_cpu_pct", 99.0)), "more threads"));
    }

    @ParameterizedTest
    @MethodSource("flaws")
    void aRunThatIsUnfitToPublishIsACaveatWithItsRemedy(String kind, Payload sample, String remedy) {
        Runs runs = new Runs().add("a", 100, 101).add("b", 100);
        assertThat(runs.compare().caveats()).extracting(Comparison.Caveat::kind).doesNotContain(kind);

        runs.with(Stream.concat(
                                Stream.of(new ServerInfo("18.0", 180000, 1, "tcp", true, Map.of())),
                                Collections.nCopies(10, sample).stream())
                        .toArray(Payload[]::new))
                .add("b", 99, 101);

        assertThat(runs.compare().caveats())
                .filteredOn(caveat -> caveat.kind().equals(kind))
                .singleElement()
                .satisfies(caveat -> assertThat(caveat.message())
                        .startsWith(
                                kind + " in 0 of the baseline's 2 runs and 2 of the candidate's 3; in run run-0004, ")
                        .contains(remedy));
    }
}
