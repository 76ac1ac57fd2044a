package dev.pgtremor.core.tables;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.verdicts.Arm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads back an {@link OwnTable}, in any format and from any release.
 *
 * <p>A verdict needs no more than each side's geometric mean, number of runs and standard deviation, so reading makes up
 * runs that have the same three figures.
 */
final class OwnTableReader {
    private static final Pattern LEGEND = Pattern.compile("\\s*(\\[\\d+]) (\\w+=.*)");
    private static final Pattern ROW_END = Pattern.compile("\\S+% [\\d/]+ [-\\d./]+ [a-z-]+");
    private static final int MOST_RUNS = 100_000;

    /** From the baseline's column to the last one. */
    private static final int FIXED_COLUMNS = 6;

    private OwnTableReader() {}

    static boolean isHeader(List<String> cells) {
        return cells.size() > FIXED_COLUMNS
                && List.of(OwnTable.LAST_COLUMNS, OwnTable.LAST_COLUMNS_IF_PAIRED)
                        .contains(cells.subList(cells.size() - 3, cells.size()));
    }

    /** Tells a row from a line of the notes below the table that happens to have as many words. */
    static boolean isRow(List<String> cells) {
        return ROW_END.matcher(String.join(" ", cells.subList(cells.size() - 4, cells.size())))
                .matches();
    }

    /** Names that are too wide for their columns stand on the line above "baseline" and "candidate". */
    static boolean hasNamesAt(Page page, int at) {
        if (!page.line(at + 1).contains(OwnTable.ROLES.get(1))) {
            return false;
        }
        List<String> header = Delimiter.GAP.split(page.line(at + 1));
        int first = header.size() - FIXED_COLUMNS;
        return isHeader(header)
                && header.subList(first, first + 2).equals(OwnTable.ROLES)
                && Delimiter.GAP.split(page.line(at)).size() == 2;
    }

    /** The table with the names that stand above it, if any do. */
    static Table withNames(Page page, Table table) {
        int above = (int) table.header().line() - 2;
        if (!isHeader(table.header().cells()) || !hasNamesAt(page, above)) {
            return table;
        }
        List<String> header = new ArrayList<>(table.header().cells());
        List<String> names = Delimiter.GAP.split(page.line(above));
        int first = header.size() - FIXED_COLUMNS;
        header.set(first, names.get(0));
        header.set(first + 1, names.get(1));
        return table.with(header, table.rows());
    }

    static List<Arm> read(Table table, List<String> text, TableOptions options) {
        List<String> names = table.header().cells();
        int first = names.size() - FIXED_COLUMNS;
        Metric metric = Stream.of(Metric.values())
                .filter(each -> names.get(first + 2).equals(each.label() + "%"))
                .findFirst()
                .orElse(Metric.TPS);
        List<Integer> sides = options.sides().isEmpty()
                ? List.of(0, 1)
                : options.sides().stream().map(word -> side(table, word)).toList();
        Numerals numerals = new Numerals(table.source(), List.of(), DecimalMark.POINT, false);
        Map<String, Map<String, String>> legend = legend(text.subList(table.lastLine(), text.size()));
        return sides.stream()
                .map(side -> {
                    List<RunResult> runs = new ArrayList<>();
                    for (Row row : table.rows()) {
                        Map<String, String> place = new HashMap<>();
                        IntStream.range(0, first)
                                .filter(i -> !row.cells().get(i).matches("-|all"))
                                .forEach(
                                        i -> place.put(names.get(i), row.cells().get(i)));
                        Parameters parameters =
                                Parameters.of(legend.getOrDefault(row.cells().get(0), place));
                        runs.addAll(madeUp(table, row, side, parameters, metric, numerals));
                    }
                    return new Arm(names.get(first + side), runs);
                })
                .toList();
    }

    /** 0 for the baseline's column, and 1 for the candidate's. A column's own name goes before the name of its role. */
    private static int side(Table table, String word) {
        List<String> header = table.header().cells();
        List<String> names = header.subList(header.size() - FIXED_COLUMNS, header.size() - FIXED_COLUMNS + 2);
        int named = Table.indexOf(names, word);
        if (named < 0 && !OwnTable.ROLES.contains(word)) {
            throw Failure.badInput(table.source() + ":" + table.header().line() + ": there is no side '"
                    + Figures.printable(word) + "'; the sides of this table are "
                    + Figures.printable(String.join(" and ", names)));
        }
        return named < 0 ? OwnTable.ROLES.indexOf(word) : named;
    }

    /** The parameters of each numbered point. A further table has numbers of its own. */
    private static Map<String, Map<String, String>> legend(List<String> below) {
        Map<String, Map<String, String>> legend = new HashMap<>();
        below.stream()
                .map(Delimiter::tidy)
                .takeWhile(line -> !isHeader(Delimiter.SPACE.split(line)))
                .map(LEGEND::matcher)
                .filter(Matcher::matches)
                .forEach(entry -> Stream.of(entry.group(2).split(" (?=\\w+=)", -1))
                        .map(pair -> pair.split("=", 2))
                        .forEach(pair -> legend.computeIfAbsent(entry.group(1), absent -> new HashMap<>())
                                .put(pair[0], pair[1].strip())));
        return legend;
    }

    /** The runs of one side of a row, which is 0 or 1. The sides of a block take half of its ratio each. */
    private static List<RunResult> madeUp(
            Table table, Row row, int side, Parameters parameters, Metric metric, Numerals numerals) {
        List<String> names = table.header().cells();
        int first = names.size() - FIXED_COLUMNS;
        boolean paired = names.get(first + 3).equals(OwnTable.LAST_COLUMNS_IF_PAIRED.get(0));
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

    private static String half(String cell, int which) {
        String[] halves = cell.split("/", -1);
        return halves.length == 2 ? halves[which] : "?" + cell;
    }
}
