package dev.pgtremor.core.tables;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Turns a table that has a row for each variant, but no column called "variant", into a long one. */
final class VariantRows {
    private VariantRows() {}

    /** The long table in which these sides are variants. Without sides, the header must be a row of a setting's values. */
    static Optional<Table> of(Table table, List<String> sides, Metric metric) {
        List<String> names = table.header().cells();
        if (sides.isEmpty()) {
            return Optional.of(table)
                    .filter(sweep -> sweep.header().hasNumber()
                            && Columns.namesASetting(names.get(0))
                            && !Numerals.looksNumeric(sweep.values(0).get(0)))
                    .map(sweep -> unfolded(sweep, metric));
        }
        boolean figuresNamed = TableRuns.hasMetric(names);
        return IntStream.range(0, figuresNamed ? names.size() : Math.min(1, names.size()))
                .filter(column -> table.hasValues(column, sides)
                        && (figuresNamed
                                || !Numerals.looksNumeric(table.values(0).get(0))
                                || !Columns.namesASetting(names.get(0))))
                .boxed()
                .findFirst()
                .map(column -> figuresNamed ? renamed(table, column) : unfolded(table, metric));
    }

    private static Table renamed(Table table, int column) {
        List<String> names = new ArrayList<>(table.header().cells());
        names.set(column, Columns.VARIANT);
        return table.with(names, table.rows());
    }

    /** Each column after the first is a point, or a repeat, or a setting of the whole row. */
    private static Table unfolded(Table table, Metric metric) {
        List<String> names = table.header().cells();
        List<Integer> settings = IntStream.range(1, names.size())
                .filter(i ->
                        Columns.namesASetting(names.get(i)) && !names.get(i).matches(".*\\d.*"))
                .boxed()
                .toList();
        List<Integer> figures = IntStream.range(1, names.size())
                .filter(i -> !settings.contains(i) && !names.get(i).isEmpty() && !Columns.isDerived(names.get(i)))
                .boxed()
                .toList();
        boolean repeats = Parameters.name(names.get(0)).matches("runs?")
                || figures.stream().allMatch(i -> names.get(i).matches("(?i)(run|try|round|r|#)\\W?#?\\d+"));
        String corner = names.get(0).replaceFirst("[/\\\\].*", "");
        List<String> longNames = new ArrayList<>(List.of(
                Columns.VARIANT, repeats ? "run" : Columns.namesASetting(corner) ? corner : "point", metric.label()));
        settings.forEach(i -> longNames.add(names.get(i)));
        List<Row> rows = new ArrayList<>();
        for (Row row : table.rows()) {
            for (int column : figures) {
                List<String> cells = new ArrayList<>(List.of(
                        row.cells().get(0).replaceFirst(":$", ""),
                        names.get(column),
                        row.cells().get(column)));
                settings.forEach(i -> cells.add(row.cells().get(i)));
                rows.add(new Row(row.line(), cells));
            }
        }
        return table.with(longNames, rows);
    }
}
