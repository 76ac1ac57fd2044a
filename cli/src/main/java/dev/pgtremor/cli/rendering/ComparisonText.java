package dev.pgtremor.cli.rendering;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.tables.Csv;
import dev.pgtremor.core.tables.OwnTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A comparison for people: to be mailed, posted, or opened in a spreadsheet. */
public final class ComparisonText {
    /** What survives mail, and being quoted in a reply. */
    private static final int WIDTH = 72;

    public enum Format {
        TEXT,
        MARKDOWN,
        CSV;

        public String print(Comparison comparison) {
            return switch (this) {
                case TEXT -> text(comparison);
                case MARKDOWN -> markdown(comparison);
                case CSV -> csv(comparison);
            };
        }
    }

    private ComparisonText() {}

    private static String text(Comparison comparison) {
        List<String> blocks = new ArrayList<>(List.of(wrap(comparison.message(), "")));
        if (comparison.explanation() != null) {
            blocks.add(wrap(comparison.explanation(), ""));
        }
        if (!comparison.points().isEmpty()) {
            String table = aligned(OwnTable.cells(comparison, false, false));
            boolean fits = table.lines().allMatch(line -> line.length() <= WIDTH);
            blocks.add(fits ? table : aligned(OwnTable.cells(comparison, true, false)));
            if (!fits) {
                blocks.add(OwnTable.legend(comparison, WIDTH).stream()
                        .map(line -> wrap(line, "    "))
                        .collect(joining()));
            }
        }
        ComparisonNotes.of(comparison)
                .forEach((heading, notes) -> blocks.add(heading + ":\n"
                        + notes.stream().map(note -> wrap("- " + note, "  ")).collect(joining())));
        return String.join("\n", blocks);
    }

    private static String markdown(Comparison comparison) {
        StringBuilder text = new StringBuilder("**" + escaped(comparison.message()) + "**\n");
        if (comparison.explanation() != null) {
            text.append('\n').append(escaped(comparison.explanation())).append('\n');
        }
        List<List<String>> rows = OwnTable.cells(comparison, false, false);
        for (int i = 0; i < rows.size() && rows.size() > 1; i++) {
            text.append(i == 0 ? "\n" : "")
                    .append(rows.get(i).stream().map(ComparisonText::escaped).collect(joining(" | ", "| ", " |\n")));
            text.append(i == 0 ? "|" + "---:|".repeat(rows.get(0).size()) + "\n" : "");
        }
        ComparisonNotes.of(comparison)
                .forEach((heading, notes) -> text.append("\n")
                        .append(heading)
                        .append(":\n\n")
                        .append(notes.stream()
                                .map(note -> "- " + escaped(note) + "\n")
                                .collect(joining())));
        return text.toString();
    }

    /** The table alone, so that any program can read it. */
    private static String csv(Comparison comparison) {
        return OwnTable.cells(comparison, false, true).stream().map(Csv::row).collect(joining());
    }

    private static String escaped(String text) {
        return Figures.printable(text).replaceAll("[\\\\`*\\[\\]<>|&~]|(?<![\\p{Alnum}])_|_(?![\\p{Alnum}])", "\\\\$0");
    }

    private static String aligned(List<List<String>> rows) {
        List<String> header = rows.get(0);
        TextTable table = new TextTable(IntStream.range(0, header.size())
                .mapToObj(i -> (i == header.size() - 1 ? "" : ">") + header.get(i))
                .toArray(String[]::new));
        rows.stream().skip(1).forEach(row -> table.add(row.toArray(String[]::new)));
        return table.text();
    }

    /** Breaks at spaces, or anywhere in a word that is longer than a line. */
    public static String wrap(String text, String indent) {
        StringBuilder lines = new StringBuilder();
        String rest = Figures.printable(text);
        while (rest.length() > WIDTH) {
            int space = rest.lastIndexOf(' ', WIDTH);
            int end = space > indent.length() ? space : WIDTH;
            lines.append(rest, 0, end).append('\n');
            rest = indent + rest.substring(end).stripLeading();
        }
        return lines + rest + "\n";
    }
}
