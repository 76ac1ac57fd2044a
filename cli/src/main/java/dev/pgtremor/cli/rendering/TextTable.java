package dev.pgtremor.cli.rendering;

import dev.pgtremor.core.Figures;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Columns of plain text. A heading that begins with ">" makes its column flush right. */
public final class TextTable {
    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    public TextTable(String... headings) {
        this.headings = List.of(headings);
        rows.add(this.headings.stream()
                .map(heading -> heading.replaceFirst("^>", ""))
                .toList());
    }

    public void add(String... cells) {
        rows.add(Stream.of(cells).map(Figures::printable).toList());
    }

    public String text() {
        int[] widths = IntStream.range(0, headings.size())
                .map(i ->
                        rows.stream().mapToInt(row -> row.get(i).length()).max().orElse(0))
                .toArray();
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            StringJoiner line = new StringJoiner("  ");
            for (int i = 0; i < widths.length; i++) {
                String padding = " ".repeat(widths[i] - row.get(i).length());
                line.add(headings.get(i).startsWith(">") ? padding + row.get(i) : row.get(i) + padding);
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
