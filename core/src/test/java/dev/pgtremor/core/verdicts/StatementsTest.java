package dev.pgtremor.core.verdicts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgtremor.core.Runs;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.results.Breakdown;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Figure;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementsTest {
    private static Payload[] lines(String... printed) {
        return Stream.of(printed)
                .map(line -> new ToolLine(ToolLine.Kind.OTHER, line))
                .toArray(Payload[]::new);
    }

    private static Breakdown read(String... printed) {
        return new Runs().with(lines(printed)).add("a", 1000).all().get(0).breakdown();
    }

    /** Each statement is "0.100 BEGIN;". */
    private static Comparison compared(List<String> baseline, List<String> candidate) {
        return new Runs()
                .with(lines(baseline.stream().map(line -> "   " + line).toArray(String[]::new)))
                .add("a", 1000, 1010, 990)
                .with(lines(candidate.stream().map(line -> "   " + line).toArray(String[]::new)))
                .add("b", 1000, 1010, 990)
                .compare();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\t0.257000\tSELECT 1;",
                "         0.257  SELECT 1;",
                "         0.257           0 SELECT 1;",
                "         0.257           3          12  SELECT   1;",
                ">          0.257  SELECT 1;"
            })
    void theLineOfEveryVersionIsRead(String line) {
        assertThat(read(line).statements()).containsExactly(new Breakdown.Statement(1, 1, "SELECT 1;", 0.257));
    }

    @Test
    void otherLinesPartTheScripts() {
        assertThat(read("  0.001  \\set a 1", "  0.200  frobnicate;", " - weight: 1", "  0.300  END;")
                        .statements())
                .extracting(Breakdown.Statement::script, Breakdown.Statement::position)
                .containsExactly(tuple(1, 1), tuple(1, 2), tuple(2, 1));
    }

    @Test
    void otherFiguresAreNoStatements() {
        assertThat(read("       0.511 |****   3", "  1.250 ms were lost", "  12.000 13.000"))
                .isNull();
    }

    @Test
    void theOtherSidesTurnsAreTakenOut() {
        Runs runs = new Runs().with(lines("  0.400  SELECT 1;")).block("b", 1000, 1000);

        assertThat(runs.all().get(0).breakdown().statements().get(0).latencyMs())
                .isEqualTo(0.2);
    }

    @Test
    void aStatementIsFollowedByItsTextWhenItMoves() {
        Comparison comparison = compared(
                List.of("0.100 SELECT 1;", "0.200 SELECT 1;", "0.500 END;"),
                List.of("0.050 BEGIN;", "0.100 SELECT 1;", "0.300 SELECT 1;", "0.501 END;"));

        assertThat(comparison.statements())
                .extracting(Figure::name, Figure::baseline, Figure::candidate, Figure::sure, Figure::presence)
                .containsExactly(
                        tuple("1: BEGIN;", 0.0, 50.0, true, Figure.Presence.NEW),
                        tuple("2: SELECT 1;", 100.0, 100.0, false, null),
                        tuple("3: SELECT 1;", 200.0, 300.0, true, null),
                        tuple("4: END;", 500.0, 501.0, false, null));
        assertThat(comparison.explanation())
                .isEqualTo("The leading statement is number 3 (SELECT 1;), with 100 µs more.");
    }

    @Test
    void aRewrittenStatementIsMatchedByItsPosition() {
        assertThat(compared(List.of("0.100 SELECT 1;", "0.100 END;"), List.of("0.300 SELECT 2;"))
                        .statements())
                .extracting(Figure::name, Figure::presence)
                .containsExactly(tuple("1: SELECT 1; => SELECT 2;", null), tuple("2: END;", Figure.Presence.GONE));
    }

    @Test
    void theLastPrintedDigitIsNoChange() {
        assertThat(compared(List.of("0.010 SELECT 1;"), List.of("0.011 SELECT 1;"))
                        .statements())
                .singleElement()
                .matches(statement -> !statement.sure());
    }
}
