package dev.pgtremor.core.causes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.detection.FaultIsolation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CauseRulesTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRuleThatThrowsIsReportedOnceAndTheOthersGoOn(boolean whileWeighing) {
        List<Map.Entry<String, CauseRule>> rules = new ArrayList<>(CauseRules.ALL);
        rules.add(0, Map.entry("faulty", new Faulty(whileWeighing)));
        FaultIsolation isolation = new FaultIsolation("cause rule");
        List<String> warnings = new ArrayList<>();

        for (int episode = 0; episode < 3; episode++) {
            assertThat(CauseRules.blame(rules, vacuuming(), isolation))
                    .isEqualTo(new Blame("vacuum", "vacuums at work rose from 0 to 8 on average"));
            isolation.drainWarnings(warnings::add);
        }

        assertThat(warnings).singleElement().asString().startsWith("the cause rule faulty failed");
    }

    @ParameterizedTest
    @CsvSource({
        "Lock:tuple, ROW_LOCK",
        "Lock:advisory, TABLE_LOCK",
        "IO:WalSync, WAL",
        "LWLock:WALWriteLock, WAL",
        "IPC:SyncRep, REPLICATION",
        "IO:DataFileRead, IO",
        "LWLock:buffer_io, IO",
        "LWLock:BufferIO, IO",
        "LWLock:BufferContent, LWLOCK",
        "Buffer:BufferExclusive, LWLOCK",
        "BufferPin:BufferPin, OTHER"
    })
    void aWaitEventIsOfOneKind(String event, WaitKind kind) {
        assertThat(WaitKind.of(event)).isEqualTo(kind);
    }

    private static EpisodeSamples vacuuming() {
        List<TimedSample> server = IntStream.range(0, 10)
                .mapToObj(i ->
                        new TimedSample(1000 * i, 1000 * i + 1000, Map.of("vacuums_busy", i < 9 ? 0.0 : 8), null, null))
                .toList();
        return new EpisodeSamples(
                new Suspicion(9000, 10_000, 600.0, false, 8),
                List.of(),
                server,
                List.of(),
                new WaitSums.Cache(),
                List.of(),
                List.of());
    }

    private record Faulty(boolean whileWeighing) implements CauseRule {
        @Override
        public Optional<Evidence> weigh(EpisodeSamples samples) {
            if (whileWeighing) {
                throw new IllegalStateException("broken");
            }
            return Optional.of(new Evidence("faulty", Evidence.Basis.STANDSTILL, 1, null, () -> {
                throw new IllegalStateException("broken");
            }));
        }
    }
}
