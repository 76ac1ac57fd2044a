package dev.pgtremor.producers.benchbase;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.Csv;
import dev.pgtremor.producers.formats.ImportTarget;
import dev.pgtremor.producers.formats.SavedFile;
import java.io.IOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads the numbers in some named columns of one of BenchBase's CSV files, also after a spreadsheet has saved it. */
final class Rows {
    /** The header may follow a few lines that someone wrote above it. */
    static final int MOST_TITLE_LINES = 10;

    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,15}(\\.\\d+)?([eE][-+]?0?\\d)?|NaN");

    /** Takes the values of one row, in the order in which the columns were named. */
    interface Reader {
        void row(double[] values, long line);
    }

    private Rows() {}

    static boolean isHeader(String line, List<String> columns) {
        return names(line).containsAll(columns.stream().map(Parameters::name).toList());
    }

    /**
     * Hands on each row. {@code firstDecimal} and {@code decimals} say which columns BenchBase prints with decimals: in a
     * locale with a decimal comma, each of those comes out as two cells.
     */
    static void read(
            SavedFile file, List<String> columns, int firstDecimal, int decimals, ImportTarget target, Reader reader)
            throws IOException {
        file.readLines(target, lines -> {
            String header = lines.next();
            while (!isHeader(requireNonNull(header), columns)) {
                header = lines.next();
            }
            char separator = separator(header);
            List<String> names = names(header);
            int[] indexes = columns.stream()
                    .map(Parameters::name)
                    .mapToInt(names::indexOf)
                    .toArray();
            for (String line = lines.next(); line != null; line = lines.next()) {
                List<String> cells = new ArrayList<>(cells(line, separator));
                if (separator == ',' && cells.size() == names.size() + decimals && !line.contains(".")) {
                    for (int i = firstDecimal; i < firstDecimal + decimals; i++) {
                        cells.set(i, cells.get(i) + "." + cells.remove(i + 1));
                    }
                }
                double[] values = numbers(cells, names.size(), indexes, separator);
                if (values.length == indexes.length) {
                    reader.row(values, lines.number());
                } else if (line.chars().anyMatch(Character::isDigit) && !line.equals(header)) {
                    target.doubt(new Warning(
                            file.name(),
                            lines.number(),
                            "this is no row of BenchBase's figures, and was passed over: "
                                    + line.substring(0, Math.min(line.length(), 100))));
                }
            }
        });
    }

    /** Returns fewer numbers than there are indexes if the row is torn or garbled. */
    private static double[] numbers(List<String> cells, int width, int[] indexes, char separator) {
        boolean fits = cells.size() >= width && cells.stream().skip(width).allMatch(String::isEmpty);
        return IntStream.of(fits ? indexes : new int[0])
                .mapToObj(index -> separator == ';' ? cells.get(index).replace(',', '.') : cells.get(index))
                .filter(NUMBER.asMatchPredicate())
                .mapToDouble(Double::parseDouble)
                .toArray();
    }

    private static List<String> names(String header) {
        return cells(header, separator(header)).stream().map(Parameters::name).toList();
    }

    /** Full-width digits and brackets become plain ones. */
    private static List<String> cells(String line, char separator) {
        return Csv.cells(Normalizer.normalize(line, Normalizer.Form.NFKC), separator);
    }

    private static char separator(String header) {
        return header.contains(";") ? ';' : header.contains("\t") ? '\t' : header.contains("|") ? '|' : ',';
    }
}
