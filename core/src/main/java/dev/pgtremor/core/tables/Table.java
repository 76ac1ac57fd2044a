package dev.pgtremor.core.tables;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Parameters;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A header and the rows under it.
 *
 * @param header without cells, and with the number of the first row, if there is none
 * @param lastLine the number of its last line
 * @param problem why it cannot be read, which matters only once it is asked for
 */
record Table(
        String source,
        Delimiter delimiter,
        Row header,
        List<Row> rows,
        int lastLine,
        @Nullable String problem) {
    static Table headed(String source, Delimiter delimiter, Row header) {
        return new Table(source, delimiter, header, List.of(), (int) header.line(), null);
    }

    static Table headless(String source, List<Row> rows) {
        Row first = rows.get(0);
        boolean log = first.cells().size() >= 6 && first.cells().stream().anyMatch(cell -> cell.matches("\\d{10}"));
        return new Table(
                source,
                Delimiter.SPACE,
                new Row(first.line(), List.of()),
                rows,
                (int) rows.get(rows.size() - 1).line(),
                log
                        ? source + " looks like a log of pgbench -l, but its columns are not those that pgbench writes"
                        : source + ":" + first.line()
                                + ": this looks like a table without a header; put a line above it that names its "
                                + first.cells().size() + " columns, with two spaces between names of several words");
    }

    boolean hasHeader() {
        return !header.cells().isEmpty();
    }

    /** The same lines, read as other cells. */
    Table with(List<String> names, List<Row> others) {
        return new Table(source, delimiter, new Row(header.line(), names), others, lastLine, problem);
    }

    boolean hasColumns(List<String> names) {
        return names.stream().allMatch(name -> indexOf(header.cells(), name) >= 0);
    }

    boolean hasValues(int column, List<String> wanted) {
        List<String> values = values(column);
        return wanted.stream().allMatch(value -> indexOf(values, value) >= 0);
    }

    List<String> values(int column) {
        return rows.stream().map(row -> row.cells().get(column)).distinct().toList();
    }

    /** Whatever the case, spacing and punctuation; but a name that is there exactly comes first. Returns -1 for none. */
    static int indexOf(List<String> names, String name) {
        List<Predicate<String>> ways = List.of(
                name::equals,
                name::equalsIgnoreCase,
                other -> !other.isEmpty() && Parameters.name(other).equals(Parameters.name(name)));
        return ways.stream()
                .flatMapToInt(way -> IntStream.range(0, names.size()).filter(i -> way.test(names.get(i))))
                .findFirst()
                .orElse(-1);
    }

    int column(String name) {
        int index = indexOf(header.cells(), name);
        if (index < 0) {
            throw Failure.badInput(source + ":" + header.line() + ": there is no column '" + Figures.printable(name)
                    + "'; the columns are "
                    + Figures.printable(header.cells().stream()
                            .filter(cell -> !cell.isEmpty())
                            .collect(joining(", "))));
        }
        if (Collections.frequency(header.cells(), header.cells().get(index)) > 1) {
            throw Failure.badInput(
                    source + ":" + header.line() + ": two columns are called '" + Figures.printable(name) + "'");
        }
        return index;
    }
}
