package dev.pgtremor.core.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Summary;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailingDialectTest {
    @Test
    void aDialectThatThrowsIsReportedOnceAndTheOthersGoOn() {
        List<String> failures = new ArrayList<>();
        List<Summary> summaries = new ArrayList<>();
        Dialect broken = new Dialect() {
            @Override
            public String tool() {
                return "broken";
            }

            @Override
            public Line read(String text, SummaryDraft soFar) {
                return new Line.Fact(true, draft -> draft.tps = Double.valueOf(text));
            }
        };
        OutputParser parser =
                OutputParser.ofAnyRuns(List.of(broken, new PgbenchDialect()), new OutputParser.Listener() {
                    @Override
                    public void payload(Payload payload) {}

                    @Override
                    public void runEnded(Summary summary, boolean recognised, Long zeroMs, boolean last) {
                        summaries.add(summary);
                    }

                    @Override
                    public void dialectFailed(String message) {
                        failures.add(message);
                    }
                });

        List.of("transaction type: a.sql", "tps = 12.5 (without initial connection time)")
                .forEach(parser::line);
        parser.finish();

        assertThat(failures).singleElement().asString().contains("broken's output failed");
        assertThat(summaries).extracting(Summary::tool, Summary::tps).containsExactly(tuple("pgbench", 12.5));
    }
}
