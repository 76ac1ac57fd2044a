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
    void spacesAroundQuotesAndEmptyCellsAtTheEndsAreRead() {
        assertThat(Csv.cells("\t \"a\tb\" \t1\t", '\t')).containsExactly("", "a\tb", "1", "");
    }

    @Test
    void quotesThatDoNotPairUpAreOrdinaryCharacters() {
        assertThat(Csv.cells("\"open,5\" disk,1", ',')).containsExactly("\"open", "5\" disk", "1");
    }
}
