package dev.pgtremor.core.tables;

import dev.pgtremor.core.Figures;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the rows of one table. A row of figures that does not fit is an error, never the quiet end of the table. */
final class TableScan {
    private static final Pattern CLIENT_COUNT = Pattern.compile(
            "(?i)\\W*(?:(\\d{1,6}) clients?|clients?[ =:]*(\\d{1,6}))(?: *[:=,-]+ *| +(?=.*tps))(?:tps ?[=:] ?)?(\\d[\\d.,]*)(?: ?tps)?\\s*");

    /** Such as "- master: 3 runs", whose dash is no missing figure. */
    private static final Pattern LIST_ITEM = Pattern.compile("\\s*+- \\S[^:|;\\t]*+: .*");

    private final Page page;
    private final Row header;
    private final Delimiter delimiter;
    private final List<Row> rows = new ArrayList<>();
    private @Nullable String problem;

    private TableScan(Page page, Table headed) {
        this.page = page;
        header = headed.header();
        delimiter = headed.delimiter();
    }

    /** The table that begins at this line, if one does. */
    static @Nullable Table at(Page page, int at) {
        Table counts = ofClientCounts(page, at);
        Table headed = counts == null ? Headers.at(page, at) : null;
        return headed == null ? counts : new TableScan(page, headed).read(at);
    }

    /** Two or more rows of labels and figures that begin at this line, and have no header. */
    static @Nullable Table headlessAt(Page page, int at) {
        for (Delimiter delimiter : Delimiter.values()) {
            List<Row> rows = new ArrayList<>();
            for (int next = at; delimiter.mayBeIn(page.line(next)); next = page.next(next + 1)) {
                Row row = new Row(next + 1L, delimiter.split(page.line(next)));
                Row first = rows.isEmpty() ? row : rows.get(0);
                if (row.cells().size() != first.cells().size()
                        || !row.hasNumber()
                        || LIST_ITEM.matcher(page.line(next)).matches()
                        || row.figures() != first.figures()
                        || (delimiter.loose() && (!row.mostlyFigures() || Headers.isSentence(page.line(next))))
                        || (!row.mostlyFigures() && page.line(next).contains(", "))) {
                    break;
                }
                rows.add(row);
            }
            if (rows.size() > 1) {
                return Table.headless(page.source, rows);
            }
        }
        return null;
    }

    /** Lines such as "8 clients: 9100 tps" name their columns themselves. */
    private static @Nullable Table ofClientCounts(Page page, int start) {
        List<Row> rows = new ArrayList<>();
        for (int at = start, last = start; at < page.size() && !page.divides(last, at); at = page.next(at + 1)) {
            Matcher line = CLIENT_COUNT.matcher(page.line(at));
            if (!line.matches()) {
                break;
            }
            rows.add(new Row(at + 1L, List.of(line.group(line.group(1) != null ? 1 : 2), line.group(3))));
            last = at;
        }
        Row header = new Row(start + 1L, List.of("clients", "tps"));
        return rows.isEmpty()
                ? null
                : new Table(
                        page.source,
                        Delimiter.GAP,
                        header,
                        rows,
                        (int) rows.get(rows.size() - 1).line(),
                        null);
    }

    private Table read(int start) {
        int last = start;
        for (int at = page.next(start + 1); at < page.size() && take(at, last); at = page.next(at + 1)) {
            last = at;
        }
        return new Table(page.source, delimiter, header, List.copyOf(rows), last + 1, problem);
    }

    /** Returns whether the line belongs to the table. */
    private boolean take(int at, int last) {
        String line = page.line(at);
        Row row = header.fit(at + 1L, line, delimiter);
        boolean fits = row.cells().size() == header.cells().size();
        if (rows.isEmpty()) {
            return rows.add(row);
        }
        if (fits && repeatsHeader(row, at)) {
            return !page.divides(last, at);
        }
        boolean afterGap = IntStream.range(last + 1, at)
                .anyMatch(between -> page.line(between).isBlank());
        if (page.isPrinted(at) || beginsAnother(row, at, afterGap)) {
            return false;
        }
        if (fits && isRow(row, line, afterGap)) {
            return rows.add(row);
        }
        long numbers = row.cells().stream().filter(Numerals::looksNumeric).count();
        boolean misfit = numbers > 0
                && (delimiter.loose()
                        ? 2 * numbers > row.cells().size() && !(afterGap && line.contains(":"))
                        : row.cells().size() > 1 && !afterGap && !Headers.isSentence(line));
        if (misfit && problem == null) {
            problem = page.source + ":" + row.line() + ": this row has "
                    + Figures.count(row.cells().size(), "cell") + ", and the header on line " + header.line()
                    + " has " + header.cells().size() + "; write - for a missing figure";
        }
        return misfit;
    }

    private boolean isRow(Row row, String line, boolean afterGap) {
        if (!delimiter.loose()) {
            return !afterGap || row.hasNumber();
        }
        Row first = rows.get(0);
        boolean relabelled = Numerals.looksNumeric(first.cells().get(0))
                && !Numerals.looksNumeric(row.cells().get(0));
        if (afterGap && relabelled && row.figures() < first.figures() - 1) {
            return false;
        }
        return row.mostlyFigures()
                || (row.hasNumber()
                        && !Headers.isSentence(line)
                        && (Numerals.looksNumeric(row.cells().get(0))
                                || row.figures() == first.figures()
                                || (!afterGap && !relabelled)));
    }

    /** The name above a column of labels may change, as long as the labels do too. */
    private boolean repeatsHeader(Row row, int at) {
        List<String> first = rows.get(0).cells();
        List<Integer> renamed = IntStream.range(0, first.size())
                .filter(i -> !row.cells().get(i).equalsIgnoreCase(header.cells().get(i)))
                .boxed()
                .toList();
        if (renamed.size() != 1 || Numerals.looksNumeric(first.get(renamed.get(0)))) {
            return renamed.isEmpty();
        }
        int column = renamed.get(0);
        List<String> below =
                header.fit(0, page.line(page.next(at + 1)), delimiter).cells();
        return below.size() == first.size()
                && rows.stream().noneMatch(above -> above.cells().get(column).equals(below.get(column)));
    }

    /** A header with other names. It may hold numbers, such as versions, and so look like a row. */
    private boolean beginsAnother(Row row, int at, boolean afterGap) {
        boolean sameCorner = !row.cells().isEmpty()
                && !row.cells().get(0).isEmpty()
                && row.cells().get(0).equals(header.cells().get(0));
        boolean otherWidth = row.cells().size() != header.cells().size();
        return (sameCorner || (afterGap && otherWidth)) && Headers.at(page, at) != null;
    }
}
