package dev.pgtremor.core.tables;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A line of text with its number, and its cells once it is split. */
record Row(long line, List<String> cells) {
    /** A remark on the figure before it, such as "(+3.1%)" or "± 12". */
    private static final Pattern REMARK =
            Pattern.compile("(?<=\\d) *(?:\\( *[-+−±~]? *[\\d.,]+ *[%x] *\\)|(?:±|\\+/-) *[\\d.,]+%?)");

    boolean hasNumber() {
        return cells.stream().anyMatch(Numerals::looksNumeric);
    }

    /** How many cells are figures of any kind, or stand where one is missing. */
    long figures() {
        return cells.stream().filter(Numerals::standsForAFigure).count();
    }

    boolean mostlyFigures() {
        return 2 * figures() >= cells.size();
    }

    long filled() {
        return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    /** A row under this header, split in the way that gives it as many cells, if there is one. */
    Row fit(long at, String text, Delimiter delimiter) {
        List<String> fitted = padded(delimiter.split(text), delimiter);
        if (fitted.size() == cells.size() || !delimiter.loose()) {
            return new Row(at, fitted.stream().map(Row::withoutRemarks).toList());
        }
        List<String> words =
                Delimiter.SPACE.split(withoutRemarks(text).replaceAll("(?<=\\d) (?=(?i:tps|ms)\\b|%)", ""));
        if (words.size() == cells.size()) {
            return new Row(at, words);
        }
        // A label may have spaces in it. A figure may not, or two would be read as one.
        List<String> spaced = Delimiter.GAP.split(withoutRemarks(text));
        boolean labelled = spaced.size() == cells.size()
                && spaced.stream().noneMatch(cell -> cell.contains(" ") && Numerals.looksNumeric(cell));
        return new Row(at, labelled ? spaced : fitted);
    }

    private static String withoutRemarks(String text) {
        return REMARK.matcher(text).replaceAll("");
    }

    /** Spreadsheets add and drop empty cells at the end of a line as they please. */
    private List<String> padded(List<String> others, Delimiter delimiter) {
        List<String> fitted = new ArrayList<>(others);
        while (fitted.size() > cells.size() && fitted.get(fitted.size() - 1).isEmpty()) {
            fitted.remove(fitted.size() - 1);
        }
        while (!delimiter.loose()
                && fitted.size() > 1
                && fitted.size() < cells.size()
                && cells.get(fitted.size()).isEmpty()) {
            fitted.add("");
        }
        return fitted;
    }
}
