package dev.pgtremor.cli.rendering;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.tables.OwnTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A comparison's table as plain text, in the plainest layout that fits a mail. No name is ever cut. */
final class ComparisonTable {
    private static final String GAP = "  ";

    /** The baseline's column, counted from the right. */
    private static final int BASELINE_FROM_THE_END = 6;

    private ComparisonTable() {}

    /** First the names move to a line of their own, and only then do the points give way to numbers and a legend. */
    static String of(Comparison comparison) {
        List<List<String>> plain = OwnTable.cells(comparison, false, false);
        String table = fitted(plain);
        if (ComparisonText.fits(table) || comparison.points().size() == 1) {
            return table;
        }
        return fitted(OwnTable.cells(comparison, true, false)) + "\n"
                + OwnTable.legend(comparison, ComparisonText.WIDTH).stream()
                        .map(line -> ComparisonText.wrap(line, "    "))
                        .collect(joining());
    }

    private static String fitted(List<List<String>> rows) {
        List<String> header = rows.get(0);
        String named = aligned(header, rows);
        int first = header.size() - BASELINE_FROM_THE_END;
        List<String> names = header.subList(first, first + 2);
        if (ComparisonText.fits(named) || names.equals(OwnTable.ROLES)) {
            return named;
        }
        List<String> roles = new ArrayList<>(header);
        roles.set(first, OwnTable.ROLES.get(0));
        roles.set(first + 1, OwnTable.ROLES.get(1));
        String table = aligned(roles, rows);
        int edge = table.substring(0, table.indexOf('\n')).lastIndexOf(OwnTable.ROLES.get(0))
                + OwnTable.ROLES.get(0).length();
        return namesAbove(names, edge) + table;
    }

    /** The baseline's name ends where its column does, as far as there is room. Names beyond one line are left to the headline. */
    private static String namesAbove(List<String> names, int edge) {
        String both = String.join(GAP, names);
        int room = ComparisonText.WIDTH - both.length();
        return room < 0
                ? ""
                : " ".repeat(Math.max(0, Math.min(room, edge - names.get(0).length()))) + both + "\n";
    }

    private static String aligned(List<String> header, List<List<String>> rows) {
        TextTable table = new TextTable(IntStream.range(0, header.size())
                .mapToObj(i -> (i == header.size() - 1 ? "" : ">") + header.get(i))
                .toArray(String[]::new));
        rows.stream().skip(1).forEach(row -> table.add(row.toArray(String[]::new)));
        return table.text();
    }
}
