package dev.pgtremor.core.tables;

import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.pgtremor.core.Figures;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads and writes single lines of CSV. */
public final class Csv {
    private static final CsvFactory FACTORY = new CsvFactory()
            .enable(CsvParser.Feature.TRIM_SPACES)
            .enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING);

    private static final Pattern FORMULA = Pattern.compile("\\s*[=+@-]");

    /** One signed number, or the dash of a missing figure, which may be the first of a pair. */
    private static final Pattern FIGURE = Pattern.compile("[-+]\\d+(\\.\\d+)?%?|-(/(-|\\d+(\\.\\d+)?))?");

    private Csv() {}

    /** Returns the cells of a line. If its quotes do not pair up, as in prose, they count as ordinary characters. */
    public static List<String> cells(String line, char separator) {
        try (CsvParser parser = FACTORY.createParser(line)) {
            parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
            List<String> cells = new ArrayList<>();
            parser.nextToken();
            while (parser.nextToken() == JsonToken.VALUE_STRING) {
                cells.add(parser.getText());
            }
            return cells;
        } catch (IOException notCsv) {
            return List.of(line.split(String.valueOf(separator), -1));
        }
    }

    /** Returns one line with its line break. A cell that a spreadsheet would run as a formula gets a quote in front. */
    public static String row(List<String> cells) {
        StringWriter line = new StringWriter();
        try (CsvGenerator csv = FACTORY.createGenerator(line)) {
            csv.writeStartArray();
            for (String cell : cells) {
                boolean formula = FORMULA.matcher(cell).lookingAt()
                        && !FIGURE.matcher(cell).matches();
                // Readers that guess the separator would split at these characters too.
                csv.configure(CsvGenerator.Feature.ALWAYS_QUOTE_STRINGS, cell.contains(";") || cell.contains("|"));
                csv.writeString(Figures.printable(formula ? "'" + cell : cell));
            }
            csv.writeEndArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return line.toString();
    }
}
