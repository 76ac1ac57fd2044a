package dev.pgtremor.core.tables;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Labelled;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A table or a block of a text, as analyze lists it. Scripts rely on these names.
 *
 * @param number its place among the text's tables, or among its blocks, from 1
 * @param caption empty if it has none
 * @param columns the names in a table's header; none for a block, or a table without a header
 * @param size how many rows, numbers, runs or lines of lock counts it has
 */
public record Section(
        String source, Kind kind, int number, int line, int lastLine, String caption, List<String> columns, int size) {
    /** All but the first are blocks. */
    public enum Kind implements Labelled {
        TABLE,
        NUMBERS,
        RUNS,
        LOCK_COUNTS
    }

    /** A longer list is that of a log, and not of a mail. */
    private static final int MOST_LISTED = 30;

    /** An indented line for each, with a line break before it. */
    public static String listed(List<Section> sections) {
        return sections.stream()
                        .limit(MOST_LISTED)
                        .map(section -> "\n  " + section.describe())
                        .collect(Collectors.joining())
                + (sections.size() > MOST_LISTED ? "\n  and " + (sections.size() - MOST_LISTED) + " more" : "");
    }

    /** Whether a tool or a server printed it. */
    public boolean printed() {
        return kind == Kind.RUNS || kind == Kind.LOCK_COUNTS;
    }

    /** What a user calls it: "table 2" or "#3". */
    public String name() {
        return (kind == Kind.TABLE ? "table " : "#") + number;
    }

    /** One line, such as: #3, line 21, 10 numbers: "On the old kernel". */
    public String describe() {
        String holds =
                switch (kind) {
                    case TABLE ->
                        Figures.count(size, "row")
                                + (columns.isEmpty() ? " without a header" : " of " + String.join(" | ", columns));
                    case NUMBERS -> Figures.count(size, "number");
                    case RUNS -> Figures.count(size, "run");
                    case LOCK_COUNTS -> Figures.count(size, "lock count");
                };
        return Figures.printable(
                name() + ", line " + line + ", " + holds + (caption.isEmpty() ? "" : ": \"" + caption + "\""));
    }
}
