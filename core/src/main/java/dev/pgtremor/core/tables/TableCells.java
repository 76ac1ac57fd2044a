package dev.pgtremor.core.tables;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns the cells of a table into figures, parameters and runs, whether the table is long or wide. */
final class TableCells {
    private static final Pattern TOTAL = Pattern.compile("(?i)(avg|average|mean|geomean|median|total|sum)[.:]?");

    private final Table table;
    private final Columns columns;
    private final TableOptions options;
    private final Consumer<Warning> warnings;
    private final List<String> names;

    TableCells(Table table, Columns columns, TableOptions options, Consumer<Warning> warnings) {
        this.table = table;
        this.columns = columns;
        this.options = options;
        this.warnings = warnings;
        names = table.header().cells();
    }

    List<Integer> givenParameters() {
        return options.by().stream()
                .map(table::column)
                .filter(i -> i != columns.revision)
                .toList();
    }

    void warnOfOddParameters(List<Row> rows, List<Integer> by) {
        for (int column : by) {
            List<Row> odd = rows.stream()
                    .filter(row -> !Numerals.looksNumeric(row.cells().get(column)))
                    .toList();
            if (2 * odd.size() < rows.size()) {
                odd.forEach(row -> warnings.accept(new Warning(
                        table.source(),
                        row.line(),
                        "'" + row.cells().get(column) + "' in the column " + names.get(column)
                                + " is no number like the others, and makes a point of its own")));
            }
        }
    }

    List<Row> withoutTotals(List<Integer> labels) {
        List<Row> rows = new ArrayList<>();
        for (Row row : table.rows()) {
            if (Stream.concat(Stream.of(0), labels.stream())
                    .anyMatch(i -> TOTAL.matcher(row.cells().get(i)).matches())) {
                warnings.accept(
                        new Warning(table.source(), row.line(), "this row sums up the others, and was left out"));
            } else {
                rows.add(row);
            }
        }
        return rows;
    }

    boolean missing(Row row, int column) {
        String cell = row.cells().get(column);
        if (cell.isEmpty()) {
            warnings.accept(
                    new Warning(table.source(), row.line(), "there is no figure in the column " + names.get(column)));
        }
        return cell.matches("[-–—]?");
    }

    RunResult run(Row row, String variant, Parameters parameters, Map<Metric, Double> values) {
        RunResult run = TableRuns.run(table.source() + ":" + row.line(), variant, parameters, values);
        if (columns.revision < 0) {
            return run;
        }
        String revision = row.cells().get(columns.revision);
        if (revision.isEmpty()) {
            throw Failure.badInput(table.source() + ":" + row.line() + ": this row names no revision");
        }
        return Relabelling.of(run, run.experiment(), variant, revision);
    }

    Parameters parameters(Row row, List<Integer> by, Numerals numerals) {
        Map<String, String> values = new HashMap<>();
        by.forEach(i -> values.put(
                names.get(i).isEmpty() ? "point" : names.get(i),
                numerals.parameter(row.cells().get(i))));
        return Secrets.hideIn(Parameters.of(values));
    }

    Numerals numerals(Collection<Integer> figureColumns) {
        // The file's other columns of figures also show which decimal mark it uses; its first is a parameter.
        boolean wide = Table.indexOf(names, Columns.VARIANT) < 0;
        return new Numerals(
                table.source(),
                table.rows().stream()
                        .flatMap(row -> IntStream.range(0, names.size())
                                .filter(i -> figureColumns.contains(i) || (wide && i > 0))
                                .mapToObj(row.cells()::get))
                        .toList(),
                options.decimalMark(),
                table.delimiter() == Delimiter.SEMICOLON);
    }
}
