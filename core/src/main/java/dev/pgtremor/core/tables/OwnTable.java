package dev.pgtremor.core.tables;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The table that compare prints, and reads back.
 *
 * <p>A row has each side's geometric mean, number of runs and standard deviation. A verdict needs no more than those, so
 * reading makes up runs that have the same three figures.
 */
public final class OwnTable {
    private static final List<String> LAST_COLUMNS = List.of("runs", "sd%", "verdict");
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
        List<List<String>> rows = new ArrayList<>();
        rows.add(concat(
                varying.isEmpty() ? List.of(POINT) : varying,
                plainNames ? sides : List.of("baseline", "candidate"),
                List.of(
                        comparison.metric() == Metric.TPS
                                ? "change"
                                : comparison.metric().label() + "%"),
                LAST_COLUMNS));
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
                            before.runs() + "/" + after.runs(),
                            sd(before, exact) + "/" + sd(after, exact),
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
                && cells.subList(cells.size() - 3, cells.size()).equals(LAST_COLUMNS);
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
                        double mean = numerals.figure(row.cells().get(side), row.line(), names.get(side));
                        int count = (int) Math.min(
                                MOST_RUNS,
                                numerals.figure(half(row.cells().get(first + 3), side - first), row.line(), "runs"));
                        double sd = count < 2
                                ? 0
                                : numerals.figure(half(row.cells().get(first + 4), side - first), row.line(), "sd%")
                                        / 100;
                        for (int i = 0; i < count; i++) {
                            double offset = (i - (count - 1) / 2.0) / Math.sqrt(count * (count + 1.0) / 12);
                            runs.add(TableRuns.run(
                                    table.source() + ":" + row.line(),
                                    names.get(side),
                                    parameters,
                                    Map.of(metric, mean * StrictMath.exp(Math.min(sd, 10) * offset))));
                        }
                    }
                    return new Arm(names.get(side), runs);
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

    private static String sd(Comparison.Cell cell, boolean exact) {
        return cell.sdPct() == null ? "-" : Figures.fixed(cell.sdPct(), exact ? 6 : cell.sdPct() < 1 ? 2 : 1);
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
