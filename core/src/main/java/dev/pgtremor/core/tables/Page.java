package dev.pgtremor.core.tables;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The lines of a mail or a file, counted from 0. */
final class Page {
    /** Stands for a line of a tool, which ends a table or a block as prose does. */
    private static final String PRINTED = "?";

    private static final Pattern HEADING = Pattern.compile("\\s*#+ +\\S.*");

    /** The two halves of a row of CSV that has a line break within a quoted cell. */
    private static final Pattern CELL_START = Pattern.compile("(?:[^\"]*[,;])?\"[^\"]*");

    private static final Pattern CELL_END = Pattern.compile("[^\"]*\"(?:[,;]\\S[^\"]*)?");

    final String source;
    private final List<String> raw;
    private final List<String> tidy = new ArrayList<>();

    Page(String source, List<String> raw) {
        this.source = source;
        this.raw = raw;
        raw.forEach(line -> tidy.add(line.isEmpty() ? "" : Delimiter.tidy(line)));
        for (int at = 1; at < tidy.size(); at++) {
            if (tidy.get(at).contains("\"")
                    && CELL_END.matcher(tidy.get(at)).matches()
                    && CELL_START.matcher(tidy.get(at - 1)).matches()) {
                tidy.set(at - 1, tidy.get(at - 1) + " " + tidy.set(at, ""));
            }
        }
    }

    int size() {
        return raw.size();
    }

    List<String> raw() {
        return raw;
    }

    /** A line without quoting. A rule, a comment and a line outside the text are empty. */
    String line(int at) {
        return at < 0 || at >= size() ? "" : tidy.get(at);
    }

    /** A line without quoting, and nothing else taken off. */
    String written(int at) {
        return at < 0 || at >= size() ? "" : Delimiter.unquoted(raw.get(at));
    }

    void markPrinted(int from, int to) {
        for (int at = from; at < to; at++) {
            tidy.set(at, PRINTED);
        }
    }

    boolean isPrinted(int at) {
        return line(at).equals(PRINTED);
    }

    boolean isEmpty(int at) {
        return line(at).isBlank() || Delimiter.rule(line(at));
    }

    /** The first line from this one on that is not empty, or else the number of lines. */
    int next(int from) {
        int at = from;
        while (at < size() && isEmpty(at)) {
            at++;
        }
        return at;
    }

    boolean isHeading(int at) {
        return HEADING.matcher(written(at)).matches();
    }

    /** Whether a heading or a change of writer stands between two lines that have only empty ones between them. */
    boolean divides(int above, int below) {
        for (int at = above + 2; at < below; at++) {
            if (isHeading(at) && written(at - 1).isBlank()) {
                return true;
            }
        }
        return below > above + 1 && quoteDepth(above) != quoteDepth(below);
    }

    private long quoteDepth(int at) {
        return raw.get(at)
                .chars()
                .takeWhile(letter -> letter == '>' || letter == ' ')
                .filter(letter -> letter == '>')
                .count();
    }
}
