package dev.pgtremor.core.tables;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Verdict;
import dev.pgtremor.core.verdicts.Arm;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The table that compare prints, and reads back.
 *
 * <p>A row has each side's geometric mean, number of runs and standard deviation. A verdict needs no more than those, so
 * reading makes up runs that have the same three figures. A row of a paired study has the number of its blocks, and the
 * standard deviation of their ratios.
 */
public final class OwnTable {
    private static final List<String> LAST_COLUMNS = List.of("runs", "sd%", "verdict");
    private static final List<String> LAST_COLUMNS_IF_PAIRED = List.of("blocks", "sd%", "verdict");
    private static final Pattern LEGEND = Pattern.compile("\\s*(\\[\\d+]) (\\w+=.*)");

    /** The one column of a table whose parameters are too wide for it, or of a lone point. */
    private static final String POINT = "point";

    private static final int MOST_RUNS = 100_000;

    private OwnTable() {}

    /**
     * The header and the rows.
     *
     * @param numbered whether to put [1], [2]... in place of the parameters, which {@link #legend} then gives
     * @param exact whether to give all digits, for a file that no one reads by eye
     */
    public static List<List<String>> cells(Comparison comparison, boolean numbered, boolean exact) {
        List<String> varying = numbered ? List.of() : varying(comparison);
        List<String> sides =
                List.of(comparison.baseline().name(), comparison.candidate().name());
        boolean plainNames = !sides.get(0).equalsIgnoreCase(sides.get(1))
                && sides.stream()
                        .allMatch(name -> name.matches("\\w[\\w./=+-]{0," + (exact ? 60 : 11) + "}")
                                && !name.matches("(?i)baseline|candidate|variant"));
        boolean paired = comparison.design() == Comparison.Design.PAIRED;
        List<List<String>> rows = new ArrayList<>();
        rows.add(concat(
                varying.isEmpty() ? List.of(POINT) : varying,
                plainNames ? sides : List.of("baseline", "candidate"),
                List.of(
                        comparison.metric() == Metric.TPS
                                ? "change"
                                : comparison.metric().label() + "%"),
                paired ? LAST_COLUMNS_IF_PAIRED : LAST_COLUMNS));
        for (Comparison.Point point : comparison.points()) {
            List<String> place = varying.stream()
                    .map(name -> requireNonNullElse(point.parameters().get(name), "-"))
                    .toList();
            Comparison.Cell before = point.baseline();
            Comparison.Cell after = point.candidate();
            rows.add(concat(
                    place.isEmpty()
                            ? List.of(comparison.points().size() == 1 ? "all" : "[" + rows.size() + "]")
                            : place,
                    List.of(figure(before.value(), exact), figure(after.value(), exact)),
                    List.of(Figures.signedPct(point.changePct())),
                    List.of(
                            paired ? String.valueOf(before.runs()) : before.runs() + "/" + after.runs(),
                            paired
                                    ? sd(point.ratioSdPct(), exact)
                                    : sd(before.sdPct(), exact) + "/" + sd(after.sdPct(), exact),
                            word(point.verdict()))));
        }
        return rows;
    }

    /** What the numbers of numbered points stand for: a line a point, or more where one would be too wide. */
    public static List<String> legend(Comparison comparison, int width) {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < comparison.points().size(); i++) {
            String line = "[" + (i + 1) + "]";
            for (String name : varying(comparison)) {
                String entry = " " + name + "="
                        + requireNonNullElse(
                                comparison.points().get(i).parameters().get(name), "-");
                if (line.contains("=") && line.length() + entry.length() > width) {
                    lines.add(line);
                    line = "[" + (i + 1) + "]";
                }
                line += entry;
            }
            lines.add(line);
        }
        return lines;
    }

    static boolean isHeader(List<String> cells) {
        return cells.size() >= 7
                && List.of(LAST_COLUMNS, LAST_COLUMNS_IF_PAIRED)
                        .contains(cells.subList(cells.size() - 3, cells.size()));
    }

    static List<Arm> read(Table table, List<String> text, TableOptions options) {
        List<String> names = table.header().cells();
        int first = names.size() - 6;
        Metric metric = Stream.of(Metric.values())
                .filter(each -> names.get(first + 2).equals(each.label() + "%"))
                .findFirst()
                .orElse(Metric.TPS);
        List<Integer> sides = options.sides().isEmpty()
                ? List.of(first, first + 1)
                : options.sides().stream()
                        .map(side -> side.equals("baseline")
                                ? first
                                : side.equals("candidate") ? first + 1 : table.column(side))
                        .toList();
        Numerals numerals = new Numerals(table.source(), List.of(), DecimalMark.POINT, false);
        Map<String, Map<String, String>> legend = new HashMap<>();
        text.stream()
                .map(line -> LEGEND.matcher(Delimiter.tidy(line)))
                .filter(Matcher::matches)
                .forEach(entry -> Stream.of(entry.group(2).split(" (?=\\w+=)", -1))
                        .map(pair -> pair.split("=", 2))
                        .forEach(pair -> legend.computeIfAbsent(entry.group(1), absent -> new HashMap<>())
                                .put(pair[0], pair[1].strip())));
        return sides.stream()
                .map(side -> {
                    if (side != first && side != first + 1) {
                        throw Failure.badInput(
                                table.source() + ":" + table.header().line() + ": the sides of this table are "
                                        + names.get(first) + " and " + names.get(first + 1));
                    }
                    List<RunResult> runs = new ArrayList<>();
                    for (Row row : table.rows()) {
                        Map<String, String> place = new HashMap<>();
                        IntStream.range(0, first)
                                .filter(i -> !row.cells().get(i).matches("-|all"))
                                .forEach(
                                        i -> place.put(names.get(i), row.cells().get(i)));
                        Parameters parameters =
                                Parameters.of(legend.getOrDefault(row.cells().get(0), place));
                        runs.addAll(madeUp(table, row, side - first, parameters, metric, numerals));
                    }
                    return new Arm(names.get(side), runs);
                })
                .toList();
    }

    /** The runs of one side of a row, which is 0 or 1. The sides of a block take half of its ratio each. */
    private static List<RunResult> madeUp(
            Table table, Row row, int side, Parameters parameters, Metric metric, Numerals numerals) {
        List<String> names = table.header().cells();
        int first = names.size() - 6;
        boolean paired = names.get(first + 3).equals(LAST_COLUMNS_IF_PAIRED.get(0));
        IntToDoubleFunction own = column -> numerals.figure(
                paired ? row.cells().get(column) : half(row.cells().get(column), side), row.line(), names.get(column));
        double mean = numerals.figure(row.cells().get(first + side), row.line(), names.get(first + side));
        int count = (int) Math.min(MOST_RUNS, own.applyAsDouble(first + 3));
        double sd = count < 2 ? 0 : Math.min(10, own.applyAsDouble(first + 4) / 100) * (paired ? side - 0.5 : 1);
        String id = table.source() + ":" + row.line();
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    double offset = (i - (count - 1) / 2.0) / Math.sqrt(count * (count + 1.0) / 12);
                    RunResult run = TableRuns.run(
                            id,
                            names.get(first + side),
                            parameters,
                            Map.of(metric, mean * StrictMath.exp(sd * offset)));
                    return paired
                            ? run.with(
                                    new Block(id + ":" + i, names.get(first + 1 - side), "", 0, true), run.breakdown())
                            : run;
                })
                .toList();
    }

    private static List<String> varying(Comparison comparison) {
        return List.copyOf(Parameters.varying(
                comparison.points().stream().map(Comparison.Point::parameters).toList()));
    }

    private static String half(String cell, int which) {
        String[] halves = cell.split("/", -1);
        return halves.length == 2 ? halves[which] : "?" + cell;
    }

    /** Without thousands separators, which no reader could tell from a decimal comma. */
    private static String figure(double value, boolean exact) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(exact ? 12 : Math.max(5, (int) Math.log10(value) + 1)))
                .stripTrailingZeros()
                .toPlainString();
    }

    private static String sd(@Nullable Double pct, boolean exact) {
        return pct == null ? "-" : Figures.fixed(pct, exact ? 6 : pct < 1 ? 2 : 1);
    }

    private static String word(Verdict verdict) {
        return switch (verdict) {
            case REGRESSION, MIXED -> "worse";
            case IMPROVEMENT -> "better";
            case NO_CHANGE -> "same";
            case INCONCLUSIVE -> "unsure";
        };
    }

    private static List<String> concat(List<String> place, List<String> sides, List<String> change, List<String> rest) {
        return Stream.of(place, sides, change, rest).flatMap(List::stream).toList();
    }
}
