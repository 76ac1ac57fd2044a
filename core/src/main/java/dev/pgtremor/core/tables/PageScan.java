package dev.pgtremor.core.tables;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.pgtremor.core.tables.Section.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Divides a text into tables, blocks and the prose between them. It depends on no option, so their numbers stay. */
final class PageScan {
    private static final Pattern LOCK_COUNT = Pattern.compile("PID\\s+\\d+\\s+lwlock");

    /** The rest of a count that a mail program wrapped. */
    private static final Pattern LOCK_REST = Pattern.compile("(?:[\\d\\s]|shacq|exacq|blk|spindelay|dequeue|self)++");

    /** A lock's name above its counts does not begin another block. */
    private static final Pattern LOCK_NAME =
            Pattern.compile("\\W*(?:\\w+Locks?|(?:WAL|Buffer|Lock|Proc|Xact)[A-Z]\\w+|(?:buffer|wal|lock)_\\w+)\\W*");

    private static final Pattern LABELLED = Pattern.compile("\\s*(?:[-*] )?([^:]{0,60}\\p{L}[^:]{0,60}):\\s+(\\d.*)");
    private static final Pattern METRIC = Pattern.compile("(?i)|tps|latency|p99|results?");

    private final Page page;
    private final List<Part> parts = new ArrayList<>();
    private final Map<Integer, Integer> runEnds = new HashMap<>();
    private final Predicate<String> boilerplate;
    private int tables;
    private int blocks;

    /** The first line after the last part. */
    private int free;

    /** The first line after a list of settings, which need not be looked at again from each of its lines. */
    private int settingsEnd;

    PageScan(Page page, List<Contents.Span> runs) {
        this.page = page;
        for (Contents.Span run : runs) {
            runEnds.put(run.line() - 1, run.lastLine());
            page.markPrinted(run.line() - 1, run.lastLine());
        }
        // What a script prints around every run tells none of them apart.
        Map<String, Long> times = IntStream.range(0, runs.size() < 2 ? 0 : page.size())
                .filter(at -> !page.isPrinted(at))
                .mapToObj(at -> page.written(at).strip())
                .collect(groupingBy(line -> line, counting()));
        boilerplate = line -> times.getOrDefault(line, 0L) >= Math.max(2, runs.size());
    }

    List<Part> parts() {
        for (int at = page.next(0); at < page.size(); at = page.next(Math.max(at + 1, free))) {
            if (runEnds.containsKey(at)) {
                addRun(at, runEnds.get(at));
            } else if (page.line(at).contains("lwlock")
                    && LOCK_COUNT.matcher(page.line(at)).find()) {
                addLockCount(at);
            } else if (!OwnTableReader.hasNamesAt(page, at)
                    && !addLabelledNumbers(at)
                    && !passOverNote(at)
                    && !addTable(TableScan.at(page, at))
                    && !addNumbers(at)
                    && at >= settingsEnd) {
                addHeadless(TableScan.headlessAt(page, at));
            }
        }
        return parts;
    }

    private void addRun(int at, int end) {
        int last = end;
        // The details under a summary are indented.
        while (!page.isPrinted(last) && !page.isEmpty(last) && page.line(last).startsWith(" ")) {
            last++;
        }
        extendOrAdd(Kind.RUNS, at, last, Caption.above(page, free, at, boilerplate));
    }

    /** The notes below a saved verdict are full of figures, but hold no runs. A note may go on in indented lines. */
    private boolean passOverNote(int at) {
        Table above = parts.isEmpty() ? null : parts.get(parts.size() - 1).table();
        if (above == null
                || !OwnTableReader.isHeader(above.header().cells())
                || !page.line(at).startsWith("- ")) {
            return false;
        }
        free = at + 1;
        while (page.line(free).startsWith("  ")) {
            free++;
        }
        return true;
    }

    private void addLockCount(int at) {
        boolean wrapped =
                !page.isEmpty(at + 1) && LOCK_REST.matcher(page.line(at + 1)).matches();
        Caption caption = Caption.above(page, free, at, LOCK_NAME.asMatchPredicate());
        extendOrAdd(Kind.LOCK_COUNTS, at, at + (wrapped ? 2 : 1), caption);
    }

    /** A block goes on until another caption comes. */
    private void extendOrAdd(Kind kind, int at, int lastLine, Caption caption) {
        Part before = parts.isEmpty() ? null : parts.get(parts.size() - 1);
        if (before != null
                && before.is(kind)
                && (caption.text().isEmpty()
                        || caption.text().equals(before.caption().text()))) {
            Section start = parts.remove(parts.size() - 1).section();
            blocks--;
            add(kind, start.line(), lastLine, start.size() + 1, before.caption(), null, List.of());
        } else {
            add(kind, at + 1, lastLine, 1, caption, null, List.of());
        }
    }

    /** Such as "master: 8800 8790 8810". One number alone is a setting, unless it is called tps or its like is beside it. */
    private boolean addLabelledNumbers(int at) {
        Matcher line = LABELLED.matcher(page.line(at));
        if (!line.matches()
                || BareNumbers.isNumbers(page.line(at))
                || Columns.namesASetting(line.group(1))
                || Columns.isDerived(line.group(1))) {
            return false;
        }
        Row row = new Row(at + 1L, BareNumbers.words(line.group(2)));
        boolean figures = row.cells().stream().allMatch(Numerals::looksNumeric)
                && !BareNumbers.isWide(List.of(row))
                && (row.cells().size() > 1
                        || line.group(2).matches("(?i).*tps\\s*")
                        || (runEnds.isEmpty() && (labelsItsLike(at - 1, row) || labelsItsLike(at + 1, row))));
        if (figures) {
            add(Kind.NUMBERS, at + 1, at + 1, row.cells().size(), Caption.inline(line.group(1)), null, List.of(row));
        }
        return figures;
    }

    private boolean labelsItsLike(int at, Row row) {
        Matcher line = LABELLED.matcher(page.line(at));
        return line.matches()
                && !Columns.isRound(row.cells().get(0))
                && Numerals.looksNumeric(line.group(2).strip())
                && Numerals.near(line.group(2), row.cells().get(0));
    }

    private boolean addNumbers(int at) {
        if (!BareNumbers.isNumbers(page.line(at))) {
            return false;
        }
        Caption caption = captionAbove(at);
        List<Row> rows =
                BareNumbers.rowsAt(page, at, !METRIC.matcher(caption.text()).matches());
        int size = rows.stream().mapToInt(row -> row.cells().size()).sum();
        if (BareNumbers.areColumns(rows) || (continuesATable(rows.get(0)) && BareNumbers.isWide(rows))) {
            return addTable(Table.headless(page.source, rows));
        }
        // A number on a line of its own may be the end of a sentence, or the counter of a loop.
        boolean announced = caption.title()
                || caption.text().split(" ", -1).length <= 3
                || (!parts.isEmpty() && parts.get(parts.size() - 1).is(Kind.NUMBERS));
        if (size == 1 && !(announced && runEnds.isEmpty())) {
            return false;
        }
        add(Kind.NUMBERS, at + 1, (int) rows.get(rows.size() - 1).line(), size, caption, null, rows);
        return true;
    }

    private boolean continuesATable(Row row) {
        return !parts.isEmpty()
                && parts.get(parts.size() - 1).section().columns().size()
                        == row.cells().size();
    }

    /** Pairs of a word and a number are settings, unless the text has nothing else. */
    private void addHeadless(@Nullable Table table) {
        if (table != null
                && (table.rows().get(0).cells().stream()
                                        .filter(Numerals::looksNumeric)
                                        .count()
                                > 1
                        || (parts.isEmpty() && page.next(table.lastLine()) == page.size()))) {
            addTable(table);
        } else if (table != null) {
            settingsEnd = table.lastLine();
        }
    }

    private boolean addTable(@Nullable Table table) {
        if (table != null) {
            int line = (int) table.header().line();
            Table named = OwnTableReader.withNames(page, table);
            add(Kind.TABLE, line, table.lastLine(), table.rows().size(), captionAbove(line - 1), named, List.of());
        }
        return table != null;
    }

    private Caption captionAbove(int at) {
        return Caption.above(page, free, at, line -> false);
    }

    private void add(
            Kind kind, int line, int lastLine, int size, Caption caption, @Nullable Table table, List<Row> numbers) {
        int number = kind == Kind.TABLE ? ++tables : ++blocks;
        List<String> columns = table == null
                ? List.of()
                : table.header().cells().stream()
                        .filter(name -> !name.isEmpty())
                        .toList();
        parts.add(new Part(
                new Section(page.source, kind, number, line, lastLine, caption.text(), columns, size),
                caption,
                table,
                numbers));
        free = lastLine;
    }
}
