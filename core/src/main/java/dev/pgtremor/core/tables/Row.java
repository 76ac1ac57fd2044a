package dev.pgtremor.core.tables;

import java.util.ArrayList;
import java.util.List;

/** A line of text with its number, and its cells once it is split. */
record Row(long line, List<String> cells) {
    boolean hasNumber() {
        return cells.stream().anyMatch(Numerals::looksNumeric);
    }

    long filled() {
        return cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    /** A row under this header. Spreadsheets add and drop empty cells at the end of a line as they please. */
    Row fit(long at, List<String> others, Delimiter delimiter) {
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
        return new Row(at, fitted);
    }
}
