package dev.pgtremor.core.tables;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.verdicts.Arm;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads runs from a table that has a column for each variant. */
final class WideTable {
    private final Table table;
    private final TableOptions options;
    private final Consumer<Warning> warnings;
    private final List<String> names;
    private final Columns columns;
    private final TableCells cells;

    WideTable(Table table, TableOptions options, Consumer<Warning> warnings) {
        this.table = table;
        this.options = options;
        this.warnings = warnings;
        names = table.header().cells();
        columns = new Columns(names, table.rows(), options.byRevision());
        cells = new TableCells(table, columns, options, warnings);
    }

    List<Arm> arms() {
        List<Integer> named = options.sides().stream().map(table::column).toList();
        List<Integer> by = !options.by().isEmpty() ? cells.givenParameters() : columns.parameters(named);
        List<Integer> sides = !named.isEmpty()
                ? named
                : IntStream.range(0, names.size())
                        .filter(i -> !by.contains(i)
                                && i > columns.revision
                                && !columns.isRepeat(i)
                                && !Columns.isDerived(names.get(i))
                                && columns.hasFigures(i))
                        .boxed()
                        .toList();
        // Columns of one name would be pooled, so this refuses them.
        sides.stream().map(names::get).filter(name -> !name.isEmpty()).forEach(table::column);
        Numerals numerals = cells.numerals(sides);
        List<Row> rows = cells.withoutTotals(by);
        warnOfPooling(rows, by, sides);
        cells.warnOfOddParameters(rows, by);
        return sides.stream()
                .map(side -> new Arm(
                        names.get(side),
                        rows.stream()
                                .filter(row -> !cells.missing(row, side))
                                .map(row -> {
                                    double value = numerals.figure(row.cells().get(side), row.line(), names.get(side));
                                    return cells.run(
                                            row,
                                            names.get(side),
                                            cells.parameters(row, by, numerals),
                                            Map.of(metricOf(side), value));
                                })
                                .toList()))
                .toList();
    }

    /** Unless the user says what the cells are, a column called "latency" is not taken for throughput. */
    private Metric metricOf(int column) {
        return requireNonNullElse(
                options.metric(),
                TableRuns.METRIC_COLUMNS.keySet().stream()
                        .filter(metric -> options.sides().isEmpty()
                                && TableRuns.METRIC_COLUMNS
                                        .getOrDefault(metric, List.of())
                                        .contains(Parameters.name(names.get(column))))
                        .findFirst()
                        .orElse(Metric.TPS));
    }

    /** Rows that share their parameters are repeats, unless a column that was not named says otherwise. */
    private void warnOfPooling(List<Row> rows, List<Integer> by, List<Integer> sides) {
        // Parameters stand before the figures, unless the figures come first of all.
        int firstSide = sides.contains(0)
                ? names.size()
                : sides.stream().mapToInt(Integer::intValue).min().orElse(0);
        Map<List<String>, List<Row>> groups = rows.stream()
                .collect(Collectors.groupingBy(
                        row -> by.stream().map(row.cells()::get).toList()));
        IntStream.range(0, options.by().isEmpty() ? firstSide : 0)
                .filter(i -> !by.contains(i)
                        && !sides.contains(i)
                        && !columns.describesRevision(i)
                        && !columns.isRepeat(i)
                        && groups.values().stream()
                                .anyMatch(group -> group.stream()
                                                .map(row -> row.cells().get(i))
                                                .distinct()
                                                .count()
                                        > 1))
                .findFirst()
                .ifPresent(i -> warnings.accept(new Warning(
                        table.source(),
                        table.header().line(),
                        "rows that differ in the column " + names.get(i)
                                + " are taken for repeats; if it is a parameter, name it in --by")));
    }
}
