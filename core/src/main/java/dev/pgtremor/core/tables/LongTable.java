package dev.pgtremor.core.tables;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.verdicts.Arm;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads runs from a table that has a row for each run, and a column "variant". */
final class LongTable {
    private final Table table;
    private final TableOptions options;
    private final Consumer<Warning> warnings;
    private final List<String> names;
    private final Columns columns;
    private final TableCells cells;

    LongTable(Table table, TableOptions options, Consumer<Warning> warnings) {
        this.table = table;
        this.options = options;
        this.warnings = warnings;
        names = table.header().cells();
        columns = new Columns(names, table.rows(), options.byRevision());
        cells = new TableCells(table, columns, options, warnings);
    }

    List<Arm> arms() {
        int variant = table.column(Columns.VARIANT);
        Map<Metric, Integer> figures = new EnumMap<>(Metric.class);
        TableRuns.METRIC_COLUMNS.forEach((metric, spellings) -> spellings.stream()
                .filter(name -> Table.indexOf(names, name) >= 0)
                .findFirst()
                .ifPresent(name -> figures.put(metric, table.column(name))));
        if (figures.isEmpty()) {
            figures.put(Metric.TPS, table.column("tps"));
        }
        List<Integer> by = !options.by().isEmpty()
                ? cells.givenParameters()
                : IntStream.range(0, names.size())
                        .filter(i -> i != variant
                                && !figures.containsValue(i)
                                && !columns.isRepeat(i)
                                && !columns.describesRevision(i))
                        .boxed()
                        .toList();
        Numerals numerals = cells.numerals(figures.values());
        List<Row> rows = cells.withoutTotals(List.of(variant));
        List<String> sides = variantsWanted(rows, variant);
        cells.warnOfOddParameters(rows, by);
        rows.stream()
                .filter(row -> sides.stream().noneMatch(row.cells().get(variant)::equalsIgnoreCase)
                        && Table.indexOf(sides, row.cells().get(variant)) >= 0)
                .forEach(row -> warnings.accept(new Warning(
                        table.source(),
                        row.line(),
                        "the variant '" + row.cells().get(variant)
                                + "' is spelt almost like one of the sides, and was left out")));
        // "Master" and "master" are one variant, unless they are the very two that are to be compared.
        boolean caseTells = sides.stream()
                        .map(side -> side.toLowerCase(Locale.ROOT))
                        .distinct()
                        .count()
                < sides.size();
        return sides.stream()
                .map(side -> new Arm(
                        side,
                        rows.stream()
                                .filter(row -> caseTells
                                        ? row.cells().get(variant).equals(side)
                                        : row.cells().get(variant).equalsIgnoreCase(side))
                                .flatMap(row -> {
                                    Map<Metric, Double> values = new EnumMap<>(Metric.class);
                                    figures.forEach((metric, column) -> {
                                        if (!cells.missing(row, column)) {
                                            values.put(
                                                    metric,
                                                    numerals.figure(
                                                            row.cells().get(column), row.line(), names.get(column)));
                                        }
                                    });
                                    return values.isEmpty()
                                            ? Stream.empty()
                                            : Stream.of(
                                                    cells.run(row, side, cells.parameters(row, by, numerals), values));
                                })
                                .toList()))
                .toList();
    }

    private List<String> variantsWanted(List<Row> rows, int column) {
        rows.stream()
                .filter(row -> row.cells().get(column).isEmpty())
                .findFirst()
                .ifPresent(row -> {
                    throw Failure.badInput(table.source() + ":" + row.line() + ": this row names no variant");
                });
        List<String> variants =
                rows.stream().map(row -> row.cells().get(column)).distinct().toList();
        Map<String, String> spellings = new HashMap<>();
        for (String variant : options.sides().isEmpty() ? variants : List.<String>of()) {
            String like =
                    spellings.putIfAbsent(variant.toLowerCase(Locale.ROOT).replaceAll("\\s|[.,;:]$", ""), variant);
            if (like != null) {
                warnings.accept(new Warning(
                        table.source(),
                        table.header().line(),
                        "the variants '" + like + "' and '" + variant
                                + "' are spelt almost alike, and were kept apart"));
            }
        }
        return options.sides().isEmpty()
                ? variants
                : options.sides().stream()
                        .map(side -> {
                            int index = Table.indexOf(variants, side);
                            if (index < 0) {
                                throw Failure.badInput(table.source() + ":"
                                        + table.header().line() + ": no row has the variant '" + Figures.printable(side)
                                        + "'; the variants are " + Figures.printable(String.join(", ", variants)));
                            }
                            return variants.get(index);
                        })
                        .toList();
    }
}
