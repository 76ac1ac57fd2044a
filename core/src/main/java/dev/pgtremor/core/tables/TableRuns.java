package dev.pgtremor.core.tables;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.verdicts.Arm;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads runs from a table: long, with a column "variant"; or wide, with a column for each variant. */
public final class TableRuns {
    private static final String VARIANT = Columns.VARIANT;
    private static final Pattern TOTAL = Pattern.compile("(?i)(avg|average|mean|geomean|median|total|sum)[.:]?");
    private static final Map<Metric, List<String>> METRIC_COLUMNS = Map.of(
            Metric.TPS,
            List.of("tps"),
            Metric.LATENCY,
            List.of("latency", "latency_ms"),
            Metric.P99,
            List.of("p99", "p99_ms", "latency_p99_ms"));

    private final Table table;
    private final TableOptions options;
    private final Consumer<Warning> warnings;
    private final List<String> names;
    private final Columns columns;

    private TableRuns(Table table, TableOptions options, Consumer<Warning> warnings) {
        this.table = table;
        this.options = options;
        this.warnings = warnings;
        names = table.header().cells();
        columns = new Columns(names, table.rows(), options.byRevision());
    }

    /** One arm for each of the sides that the options name, or for each variant; nothing if the text holds no table. */
    public static Optional<List<Arm>> read(
            String source, List<String> text, TableOptions options, Consumer<Warning> warnings) {
        Contents contents = Contents.of(source, text, List.of());
        if (contents.tables().isEmpty()) {
            return Optional.empty();
        }
        if (options.sides().size() == 2) {
            return Optional.of(new SidesInText(contents, options, warnings).arms((name, blocks) -> {
                throw contents.refusal("'" + name + "' is no table");
            }));
        }
        Part part = contents.table(requireNonNullElse(options.table(), 1));
        return Optional.of(arms(requireNonNull(part.table()), text, options, warnings));
    }

    /** {@code text} is the whole text, where the legend of a table stands. */
    static List<Arm> arms(Table table, List<String> text, TableOptions options, Consumer<Warning> warnings) {
        if (table.problem() != null) {
            throw Failure.badInput(table.problem());
        }
        if (OwnTable.isHeader(table.header().cells())) {
            return OwnTable.read(table, text, options);
        }
        boolean asItIs =
                table.hasColumns(List.of(VARIANT)) || (!options.sides().isEmpty() && table.hasColumns(options.sides()));
        Metric metric = requireNonNullElse(options.metric(), Metric.TPS);
        return new TableRuns(
                        asItIs
                                ? table
                                : VariantRows.of(table, options.sides(), metric).orElse(table),
                        options,
                        warnings)
                .arms();
    }

    /** Whether these are names of a table's columns, or of its variants. */
    static boolean hasSides(Table table, List<String> sides) {
        int variant = Table.indexOf(table.header().cells(), VARIANT);
        return table.hasHeader()
                && (table.hasColumns(sides)
                        || (OwnTable.isHeader(table.header().cells())
                                && sides.stream().anyMatch(side -> side.matches("baseline|candidate")))
                        || (variant >= 0
                                ? table.hasValues(variant, sides)
                                : VariantRows.of(table, sides, Metric.TPS).isPresent()));
    }

    /** Whether a column is named for a metric. */
    static boolean hasMetric(List<String> names) {
        return METRIC_COLUMNS.values().stream().flatMap(List::stream).anyMatch(name -> Table.indexOf(names, name) >= 0);
    }

    private List<Arm> arms() {
        boolean wide = Table.indexOf(names, VARIANT) < 0
                || (!options.sides().isEmpty()
                        && options.sides().stream().allMatch(side -> Table.indexOf(names, side) >= 0));
        List<Arm> arms = wide ? wide() : tall();
        arms.stream()
                .filter(arm -> arm.runs().isEmpty() && !options.sides().isEmpty())
                .findFirst()
                .ifPresent(arm -> {
                    throw Failure.badInput(table.source() + ":" + table.header().line() + ": there are no figures for "
                            + Figures.printable(arm.name()));
                });
        return arms;
    }

    private List<Integer> givenParameters() {
        return options.by().stream()
                .map(table::column)
                .filter(i -> i != columns.revision)
                .toList();
    }

    private List<Arm> wide() {
        List<Integer> named = options.sides().stream().map(table::column).toList();
        List<Integer> by = !options.by().isEmpty() ? givenParameters() : columns.parameters(named);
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
        Numerals numerals = numerals(sides);
        List<Row> rows = withoutTotals(by);
        warnOfPooling(rows, by, sides);
        warnOfOddParameters(rows, by);
        return sides.stream()
                .map(side -> new Arm(
                        names.get(side),
                        rows.stream()
                                .filter(row -> !missing(row, side))
                                .map(row -> {
                                    double value = numerals.figure(row.cells().get(side), row.line(), names.get(side));
                                    return run(
                                            row,
                                            names.get(side),
                                            parameters(row, by, numerals),
                                            Map.of(metricOf(side), value));
                                })
                                .toList()))
                .toList();
    }

    /** Unless the user says what the cells are, a column called "latency" is not taken for throughput. */
    private Metric metricOf(int column) {
        return requireNonNullElse(
                options.metric(),
                METRIC_COLUMNS.keySet().stream()
                        .filter(metric -> options.sides().isEmpty()
                                && METRIC_COLUMNS
                                        .getOrDefault(metric, List.of())
                                        .contains(Parameters.name(names.get(column))))
                        .findFirst()
                        .orElse(Metric.TPS));
    }

    private List<Arm> tall() {
        int variant = table.column(VARIANT);
        Map<Metric, Integer> figures = new EnumMap<>(Metric.class);
        METRIC_COLUMNS.forEach((metric, spellings) -> spellings.stream()
                .filter(name -> Table.indexOf(names, name) >= 0)
                .findFirst()
                .ifPresent(name -> figures.put(metric, table.column(name))));
        if (figures.isEmpty()) {
            figures.put(Metric.TPS, table.column("tps"));
        }
        List<Integer> by = !options.by().isEmpty()
                ? givenParameters()
                : IntStream.range(0, names.size())
                        .filter(i -> i != variant
                                && !figures.containsValue(i)
                                && !columns.isRepeat(i)
                                && !columns.describesRevision(i))
                        .boxed()
                        .toList();
        Numerals numerals = numerals(figures.values());
        List<Row> rows = withoutTotals(List.of(variant));
        List<String> sides = variantsWanted(rows, variant);
        warnOfOddParameters(rows, by);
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
                                        if (!missing(row, column)) {
                                            values.put(
                                                    metric,
                                                    numerals.figure(
                                                            row.cells().get(column), row.line(), names.get(column)));
                                        }
                                    });
                                    return values.isEmpty()
                                            ? Stream.empty()
                                            : Stream.of(run(row, side, parameters(row, by, numerals), values));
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

    static RunResult run(String id, String variant, Parameters parameters, Map<Metric, Double> values) {
        return RunResult.ofFigures(
                id, variant, parameters, values.get(Metric.TPS), values.get(Metric.LATENCY), values.get(Metric.P99));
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

    private void warnOfOddParameters(List<Row> rows, List<Integer> by) {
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

    private List<Row> withoutTotals(List<Integer> labels) {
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

    private boolean missing(Row row, int column) {
        String cell = row.cells().get(column);
        if (cell.isEmpty()) {
            warnings.accept(
                    new Warning(table.source(), row.line(), "there is no figure in the column " + names.get(column)));
        }
        return cell.matches("[-–—]?");
    }

    private RunResult run(Row row, String variant, Parameters parameters, Map<Metric, Double> values) {
        RunResult run = run(table.source() + ":" + row.line(), variant, parameters, values);
        if (columns.revision < 0) {
            return run;
        }
        String revision = row.cells().get(columns.revision);
        if (revision.isEmpty()) {
            throw Failure.badInput(table.source() + ":" + row.line() + ": this row names no revision");
        }
        return Relabelling.of(run, run.experiment(), variant, revision);
    }

    private Parameters parameters(Row row, List<Integer> by, Numerals numerals) {
        Map<String, String> values = new HashMap<>();
        by.forEach(i -> values.put(
                names.get(i).isEmpty() ? "point" : names.get(i),
                numerals.parameter(row.cells().get(i))));
        return Secrets.hideIn(Parameters.of(values));
    }

    private Numerals numerals(Collection<Integer> figureColumns) {
        // The file's other columns of figures also show which decimal mark it uses; its first is a parameter.
        boolean wide = Table.indexOf(names, VARIANT) < 0;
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
