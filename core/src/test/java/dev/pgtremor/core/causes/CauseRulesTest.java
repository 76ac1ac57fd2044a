package dev.pgtremor.core.causes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.detection.FaultIsolation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CauseRulesTest {
    private final CauseRule.Samples vacuuming = vacuuming();

    @Test
    void evidenceIsARecordOfFigures() {
        assertThat(RiseRule.VACUUM.weigh(vacuuming)).contains(new Evidence("vacuum", "vacuums_busy", 0, 2, 0));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRuleThatThrowsIsReportedOnceAndTheOthersGoOn(boolean whileWeighing) {
        List<Map.Entry<String, CauseRule>> rules = new ArrayList<>(CauseRules.ALL);
        rules.add(0, Map.entry("faulty", new Faulty(whileWeighing)));
        FaultIsolation isolation = new FaultIsolation("cause rule");
        List<String> warnings = new ArrayList<>();

        for (int episode = 0; episode < 3; episode++) {
            assertThat(CauseRules.blame(rules, vacuuming, isolation))
                    .isEqualTo(new Blame("vacuum", "vacuums at work rose from 0 to 2 on average"));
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
        "IPC:SyncRep, WAL",
        "IO:DataFileRead, IO",
        "LWLock:buffer_io, IO",
        "LWLock:BufferIO, IO",
        "LWLock:BufferContent, LWLOCK"
    })
    void aWaitEventIsOfOneKind(String event, WaitRule.Kind kind) {
        assertThat(WaitRule.Kind.values()).filteredOn(each -> each.has(event)).containsExactly(kind);
    }

    private static CauseRule.Samples vacuuming() {
        Suspicion episode = new Suspicion(9000, 10_000, 600.0, false, 8);
        List<TimedSample> server = IntStream.range(0, 10)
                .mapToObj(
                        i -> new TimedSample(1000 * i, 1000 * i + 1000, Map.of("vacuums_busy", i < 9 ? 0.0 : 2), null))
                .toList();
        SampleWindow none = SampleWindow.of(List.of(), episode);
        return new CauseRule.Samples(SampleWindow.of(server, episode), none, none, episode);
    }

    private record Faulty(boolean whileWeighing) implements CauseRule {
        @Override
        public Optional<Evidence> weigh(Samples samples) {
            if (whileWeighing) {
                throw new IllegalStateException("broken");
            }
            return Optional.of(new Evidence("faulty", "nothing", 0, 1, 0));
        }

        @Override
        public String describe(Evidence evidence) {
            throw new IllegalStateException("broken");
        }
    }
}
