package dev.pgtremor.core.tables;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Breakdown;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.verdicts.Arm;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads runs from a table: long, with a column "variant"; or wide, with a column for each variant. */
public final class TableRuns {
    private static final String VARIANT = Columns.VARIANT;
    static final Map<Metric, List<String>> METRIC_COLUMNS = Map.of(
            Metric.TPS,
            List.of("tps"),
            Metric.LATENCY,
            List.of("latency", "latency_ms"),
            Metric.P99,
            List.of("p99", "p99_ms", "latency_p99_ms"),
            Metric.CPU,
            List.of("cpu_us"));

    private TableRuns() {}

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
        if (OwnTableReader.isHeader(table.header().cells())) {
            return OwnTableReader.read(table, text, options);
        }
        boolean asItIs =
                table.hasColumns(List.of(VARIANT)) || (!options.sides().isEmpty() && table.hasColumns(options.sides()));
        Metric metric = requireNonNullElse(options.metric(), Metric.TPS);
        return wideOrLong(
                asItIs ? table : VariantRows.of(table, options.sides(), metric).orElse(table), options, warnings);
    }

    /** Whether these are names of a table's columns, or of its variants. */
    static boolean hasSides(Table table, List<String> sides) {
        int variant = Table.indexOf(table.header().cells(), VARIANT);
        return table.hasHeader()
                && (table.hasColumns(sides)
                        || (OwnTableReader.isHeader(table.header().cells())
                                && sides.stream().anyMatch(OwnTable.ROLES::contains)
                                && sides.stream()
                                        .allMatch(side ->
                                                OwnTable.ROLES.contains(side) || table.hasColumns(List.of(side))))
                        || (variant >= 0
                                ? table.hasValues(variant, sides)
                                : VariantRows.of(table, sides, Metric.TPS).isPresent()));
    }

    /** Whether a column is named for a metric. */
    static boolean hasMetric(List<String> names) {
        return METRIC_COLUMNS.values().stream().flatMap(List::stream).anyMatch(name -> Table.indexOf(names, name) >= 0);
    }

    static RunResult run(String id, String variant, Parameters parameters, Map<Metric, Double> values) {
        RunResult run = RunResult.ofFigures(
                id, variant, parameters, values.get(Metric.TPS), values.get(Metric.LATENCY), values.get(Metric.P99));
        Double cpuUs = values.get(Metric.CPU);
        return cpuUs == null ? run : run.with(null, Breakdown.ofCpu(cpuUs));
    }

    private static List<Arm> wideOrLong(Table table, TableOptions options, Consumer<Warning> warnings) {
        List<String> names = table.header().cells();
        boolean wide = Table.indexOf(names, VARIANT) < 0
                || (!options.sides().isEmpty()
                        && options.sides().stream().allMatch(side -> Table.indexOf(names, side) >= 0));
        List<Arm> arms =
                wide ? new WideTable(table, options, warnings).arms() : new LongTable(table, options, warnings).arms();
        arms.stream()
                .filter(arm -> arm.runs().isEmpty() && !options.sides().isEmpty())
                .findFirst()
                .ifPresent(arm -> {
                    throw Failure.badInput(table.source() + ":" + table.header().line() + ": there are no figures for "
                            + Figures.printable(arm.name()));
                });
        return arms;
    }
}
