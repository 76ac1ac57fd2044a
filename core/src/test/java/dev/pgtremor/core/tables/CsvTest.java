package dev.pgtremor.core.tables;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class CsvTest {
    @Test
    void cellsComeBackFromTheirRow() {
        List<String> cells = List.of("plain text", "a,b", "say \"hi\"", "", "x;y", "+2.5%");

        assertThat(Csv.row(cells)).isEqualTo("plain text,\"a,b\",\"say \"\"hi\"\"\",,\"x;y\",+2.5%\n");
        assertThat(Csv.cells(Csv.row(cells).strip(), ',')).isEqualTo(cells);
    }

    @Test
    void onlyFiguresMayBeginLikeAFormula() {
        assertThat(Csv.row(List.of("+1+1", "-2+3", "-1/2", "--1", "=1", "@a", " =1", "-2.5%", "+3", "-", "-/0.5")))
                .isEqualTo("'+1+1,'-2+3,'-1/2,'--1,'=1,'@a,' =1,-2.5%,+3,-,-/0.5\n");
    }

    @Test
    void spacesAroundQuotesAndEmptyCellsAtTheEndsAreRead() {
        assertThat(Csv.cells("\t \"a\tb\" \t1\t", '\t')).containsExactly("", "a\tb", "1", "");
    }

    @Test
    void quotesThatDoNotPairUpAreOrdinaryCharacters() {
        assertThat(Csv.cells("\"open,5\" disk,1", ',')).containsExactly("\"open", "5\" disk", "1");
    }
}
