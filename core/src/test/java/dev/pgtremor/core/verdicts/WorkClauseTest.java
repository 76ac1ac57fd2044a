package dev.pgtremor.core.verdicts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.events.Usage;
import dev.pgtremor.core.results.Figure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class WorkClauseTest {
    private static final Figure SERVER_CPU =
            new Figure(Usage.SERVER_CPU, Figure.MICROSECONDS, true, 300, 300, 0.0, null, null, false, null);

    @Test
    void aSureTrifleIsNotToldHoweverLargeItsPercentage() {
        assertThat(told(
                        sure(Usage.BUFFER_READS, Figure.COUNT, 0.005, 0.015),
                        sure(Usage.BACKGROUND_CPU, Figure.MICROSECONDS, 1, 2),
                        sure(Usage.WAL_BYTES, Figure.BYTES, 2, 6)))
                .isEmpty();
    }

    @Test
    void aChangeWithinTheBandOfNoChangeIsNotTold() {
        assertThat(told(sure(Usage.WAL_BYTES, Figure.BYTES, 5000, 5050))).isEmpty();
    }

    @Test
    void aRareSyncIsTold() {
        assertThat(told(sure(Usage.WAL_SYNCS, Figure.COUNT, 0.005, 0.015)))
                .contains("causes 0.01 more WAL syncs (+200.0%)");
    }

    @Test
    void aSmallChangeIsToldAloneButNotBesideALargeOne() {
        Figure records = sure(Usage.WAL_RECORDS, Figure.COUNT, 20, 21);

        assertThat(told(records)).contains("causes 1 more WAL records (+5.0%)");
        assertThat(told(records, sure(Usage.WAL_BYTES, Figure.BYTES, 500, 1000)))
                .contains("causes 500 more bytes of WAL (+100.0%)");
    }

    private static Figure sure(String name, String unit, double baseline, double candidate) {
        return new Figure(
                name, unit, false, baseline, candidate, 100 * (candidate / baseline - 1), null, null, true, null);
    }

    private static Optional<String> told(Figure... work) {
        List<Figure> figures = new ArrayList<>(List.of(work));
        figures.add(SERVER_CPU);
        return new WorkClause(new Costs(null, figures), Wording.IN_UNITS).text(false);
    }
}
