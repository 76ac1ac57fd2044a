package dev.pgtremor.core.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.WaitSample;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RunAnalysisTest {
    static List<String> recordings() {
        return Recordings.WITH_FAULTS;
    }

    @ParameterizedTest
    @MethodSource("recordings")
    void beingStoredAfterEveryEventChangesNothing(String name) throws UnreadableException {
        List<Event> events = Recordings.faultEvents(name);
        RunAnalysis kept = new RunAnalysis(events.get(0));
        RunAnalysis stored = new RunAnalysis(events.get(0));
        for (Event event : events) {
            assertThat(stored.accept(event)).isEqualTo(kept.accept(event));
            assertThat(stored.cutShort()).isEqualTo(kept.cutShort());
            stored = Codec.decode(Codec.encode(stored), RunAnalysis.class);
        }
    }

    @Test
    void theRunIsReportedAtItsStartAtEachDoublingAndAtItsEnd() {
        List<Event> events = Recordings.faultEvents("select-clean");
        RunAnalysis analysis = new RunAnalysis(events.get(0));

        assertThat(events.stream()
                        .flatMap(event -> analysis.accept(event).stream())
                        .map(snapshot -> (RunResult) snapshot)
                        .map(run -> run.status().label() + " " + run.elapsedS()))
                .containsExactly(
                        "running 0.0", "running 5.0", "running 10.0", "running 20.0", "running 40.0", "complete 75.0");
    }

    @ParameterizedTest
    @CsvSource({
        "0, false, INCOMPLETE",
        "1, false, ABORTED",
        "137, false, INCOMPLETE",
        "130, true, INCOMPLETE",
        "1, true, INCOMPLETE"
    })
    void withoutASummaryTheWayItEndedDecides(int exitStatus, boolean interrupted, RunStatus expected) {
        RunResult run = Recordings.report(Recordings.events(
                        "run",
                        Labels.NONE,
                        List.of(
                                Interval.of(0, 1, 100, 1.0, 0.5),
                                Interval.of(1, 4, 200, 2.0, 0.5),
                                new RunEnd(exitStatus, interrupted))))
                .result();

        assertThat(run.status()).isEqualTo(expected);
        assertThat(run.tps()).isEqualTo(175);
    }

    @Test
    void theLookBeforeTheClientsConnectIsNoPartOfTheMeanWaits() {
        WaitSample nobody = new WaitSample(Map.of(), 1, null, null);
        RunResult run = Recordings.report(Recordings.events(
                        "run",
                        Labels.NONE,
                        List.of(
                                nobody,
                                new WaitSample(Map.of("IO:WalSync", 0.6), 10, null, null),
                                Interval.of(0, 1, 100, 1.0, 0.5),
                                nobody,
                                Interval.of(1, 2, 100, 1.0, 0.5),
                                new RunEnd(0, false))))
                .result();

        assertThat(run.course().waits()).isEqualTo(Map.of("IO:WalSync", 0.3));
        assertThat(run.waitLooks()).isEqualTo(11);
    }

    @Test
    void intervalsThatBearOneTimeStillGetDifferentMilliseconds() {
        assertThat(Recordings.events(
                                "run",
                                Labels.NONE,
                                List.of(Interval.of(0, 7, 5, 1.0, 0.0), Interval.of(7, 7, 900, 1.0, 0.0)))
                        .subList(1, 3))
                .extracting(Event::timeMs)
                .containsExactly(Recordings.START_MS + 7000, Recordings.START_MS + 7001);
    }
}
