package dev.pgtremor.sinks.influx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.experiments.Bulletin;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.SeriesSnapshot;
import dev.pgtremor.core.results.SeriesSummary;
import java.util.List;
import org.junit.jupiter.api.Test;

class AcrossRunsSchemaTest {
    private final Bulletin bulletin = new Bulletin();

    private List<String> figuresOf(Runs runs) {
        List<Conclusion> changed = bulletin.update(runs.experiment().conclusions(), 1, 1);
        return changed.stream()
                .flatMap(conclusion -> Schema.points(conclusion).stream())
                .filter(line -> line.startsWith("figures,"))
                .toList();
    }

    @Test
    void aSeriesHasBothMeansOfItsTps() {
        SeriesSummary series =
                new SeriesSummary("master", null, Parameters.NONE, 2, 0, 250.0, 84.9, null, null, 200.0, null);

        assertThat(Schema.points(new SeriesSnapshot("series-1", 1, 1, true, "locks", series)))
                .singleElement()
                .asString()
                .contains(",mean_tps=250", ",geomean_tps=200");
    }

    @Test
    void aVerdictWithoutFiguresWritesNone() {
        assertThat(figuresOf(new Runs().block("b", 1000, 900))).isEmpty();
    }

    @Test
    void aStatementStaysTextAndItsSlotIsBlankedWhenItIsGone() {
        Runs withStatement = new Runs()
                .with(new ToolLine(ToolLine.Kind.OTHER, "  0.200  SELECT \"a,b\" = 1;"))
                .block("b", 1000, 900);

        assertThat(figuresOf(withStatement))
                .singleElement()
                .asString()
                .contains("slot=0000 current=true,list=\"statements\",figure=\"1: SELECT \\\"a,b\\\" = 1;\"");
        assertThat(figuresOf(new Runs().block("b", 1000, 900)))
                .singleElement()
                .asString()
                .endsWith("slot=0000 current=false 1");
    }
}
