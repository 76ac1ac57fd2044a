package dev.pgtremor.core.recurrence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.runs.RunAnalysis;
import dev.pgtremor.core.runs.RunReport;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecurrencesTest {
    @Test
    void pausesThatKeepComingAreOneFindingAndStayItsParts() {
        RunReport report = report(1000, at -> paused(at, at % 10 == 9 ? 400 : 0));

        assertThat(report.withoutParts()).singleElement().satisfies(whole -> {
            assertThat(whole.message())
                    .isEqualTo("pauses of about 400 ms, every 10 s, 100 times; 4% of the transactions lost");
            assertThat(whole)
                    .extracting(Finding::count, Finding::periodS, Finding::lostPct, Finding::fromS, Finding::toS)
                    .containsExactly(100L, 10.0, 4.0, 9.0, 1000.0);
            assertThat(whole.matches(Set.of(Finding.Kind.SPIKE))).isTrue();
            assertThat(whole.matches(Set.of(Finding.Kind.STALL))).isFalse();
            assertThat(report.findings())
                    .filteredOn(part -> whole.id().equals(part.partOf()))
                    .hasSize(100);
        });
    }

    @Test
    void threePausesAreNoPattern() {
        assertThat(report(39, at -> paused(at, at % 10 == 9 ? 400 : 0)).withoutParts())
                .hasSize(3);
    }

    @Test
    void oneThatIsFarWorseThanItsPatternStandsAlone() {
        RunReport report = report(300, at -> paused(at, at == 204 ? 950 : at % 10 == 9 ? 150 : 0));

        assertThat(report.withoutParts())
                .extracting(Finding::kind, Finding::fromS, Finding::count)
                .containsExactly(tuple(Finding.Kind.RECURRING, 9.0, 30L), tuple(Finding.Kind.SPIKE, 204.0, null));
    }

    @Test
    void aPatternEndsAndALaterPauseStandsAlone() {
        RunReport report = report(2000, at -> paused(at, (at < 100 && at % 10 == 9) || at == 1500 ? 400 : 0));

        assertThat(report.withoutParts())
                .extracting(Finding::kind, Finding::toS)
                .containsExactly(tuple(Finding.Kind.RECURRING, 100.0), tuple(Finding.Kind.SPIKE, 1501.0));
    }

    @Test
    void aSawIsOneFindingWithItsPeriodAndItsLoss() {
        RunReport report = report(3000, at -> level(at, 1, at < 500 ? 8000 : 3000 + 10 * (at % 500)));

        assertThat(report.withoutParts()).singleElement().satisfies(whole -> {
            assertThat(whole.message()).startsWith("falls of about 6").contains("every 500 s, 5 times");
            assertThat(whole.lostPct()).isCloseTo(100 * 2500 / 8000.0 * 5 / 6, within(2.0));
        });
    }

    @Test
    void swingsOfWhichNoneStandsOutAreToldAndSlightOnesAreNot() {
        assertThat(report(60, at -> level(at, 10, at % 3 == 2 ? 2100 : 3000)).findings())
                .extracting(
                        Finding::kind,
                        Finding::periodS,
                        finding -> finding.message().split(",")[0])
                .containsExactly(tuple(Finding.Kind.RECURRING, 30.0, "swings of about 30%"));
        assertThat(report(60, at -> level(at, 10, at % 3 == 2 ? 2700 : 3000)).findings())
                .isEmpty();
    }

    @Test
    void theStateIsBoundedAndCarriesOnWhenItIsStored() throws UnreadableException {
        List<Event> events =
                events(6000, at -> at % 10 == 9 ? paused(at, 400) : level(at, 1, 10_000 - 12 * (at % 400)));
        RunAnalysis kept = new RunAnalysis(events.get(0));
        RunAnalysis stored = new RunAnalysis(events.get(0));
        int halfwayBytes = 0;
        for (Event event : events) {
            if (event.seq() % 250 == 0) {
                byte[] state = Codec.encode(stored);
                stored = Codec.decode(state, RunAnalysis.class);
                halfwayBytes = event.seq() <= 3000 ? Math.max(halfwayBytes, state.length) : halfwayBytes;
                assertThat(state.length).isLessThan(halfwayBytes * 5 / 4);
            }
            List<Snapshot> said = kept.accept(event);

            assertThat(stored.accept(event)).isEqualTo(said);
            assertThat(said).extracting(Snapshot::id).doesNotHaveDuplicates();
        }
    }

    private static RunReport report(int intervals, IntFunction<Interval> interval) {
        return Recordings.report(events(intervals, interval));
    }

    private static List<Event> events(int intervals, IntFunction<Interval> interval) {
        return Recordings.events(
                "run",
                Labels.NONE,
                IntStream.range(0, intervals).mapToObj(interval).toList());
    }

    /** Four clients at full speed. */
    private static Interval level(int index, double spanS, double tps) {
        return Interval.of(index * spanS, (index + 1) * spanS, tps, 4000 / tps, 2000 / tps);
    }

    private static Interval paused(int second, double ms) {
        double count = 10 * (1000 - ms);
        return Interval.of(second, second + 1, count, 4000 / count, Math.sqrt(0.04 + 4 * ms * ms / count));
    }
}
