package dev.pgtremor.cli.rendering;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.results.Comparison;
import dev.pgtremor.core.tables.Csv;
import dev.pgtremor.core.tables.OwnTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A comparison for people: to be mailed, posted, or opened in a spreadsheet. */
public final class ComparisonText {
    /** What survives mail, and being quoted in a reply. */
    public static final int WIDTH = 72;

    public enum Format {
        TEXT,
        MARKDOWN,
        CSV;

        public String print(Comparison comparison) {
            return switch (this) {
                case TEXT -> text(comparison, false);
                case MARKDOWN -> markdown(comparison);
                case CSV -> csv(comparison);
            };
        }
    }

    private ComparisonText() {}

    /** As the text, but with the table before the explanation, and in ASCII where the words are ours. */
    public static String forMail(Comparison comparison) {
        return text(comparison, true);
    }

    private static String text(Comparison comparison, boolean mail) {
        UnaryOperator<String> spelled =
                text -> mail ? text.replace(" µs", " us").replace(" ± ", " +/- ") : text;
        List<String> blocks = new ArrayList<>(List.of(wrap(comparison.message(), "")));
        if (!comparison.points().isEmpty()) {
            blocks.add(ComparisonTable.of(comparison));
            blocks.add(wrap(spelled.apply(OwnTable.key(comparison)), ""));
        }
        if (comparison.explanation() != null) {
            blocks.add(mail ? blocks.size() : 1, wrap(spelled.apply(comparison.explanation()), ""));
        }
        ComparisonNotes.of(comparison)
                .forEach((heading, notes) -> blocks.add(spelled.apply(heading) + ":\n"
                        + notes.stream()
                                .map(note -> wrap("- " + spelled.apply(note), "  "))
                                .collect(joining())));
        return String.join("\n", blocks);
    }

    private static String markdown(Comparison comparison) {
        List<String> blocks = new ArrayList<>(List.of("**" + Markdown.escaped(comparison.message()) + "**\n"));
        if (comparison.explanation() != null) {
            blocks.add(Markdown.escaped(comparison.explanation()) + "\n");
        }
        if (!comparison.points().isEmpty()) {
            blocks.add(Markdown.table(OwnTable.cells(comparison, false, false)));
            blocks.add(OwnTable.key(comparison) + "\n");
        }
        ComparisonNotes.of(comparison)
                .forEach((heading, notes) -> blocks.add(heading + ":\n\n" + Markdown.list(notes)));
        return String.join("\n", blocks);
    }

    /** The table alone, so that any program can read it. */
    private static String csv(Comparison comparison) {
        return OwnTable.cells(comparison, false, true).stream().map(Csv::row).collect(joining());
    }

    public static boolean fits(String text) {
        return text.lines().allMatch(line -> line.length() <= WIDTH);
    }

    /** Breaks at spaces, or anywhere in a word that is longer than a line. */
    public static String wrap(String text, String indent) {
        StringBuilder lines = new StringBuilder();
        String rest = Figures.printable(text);
        while (rest.length() > WIDTH) {
            int space = rest.lastIndexOf(' ', WIDTH);
            int end =
                    space > indent.length() ? space : Character.isLowSurrogate(rest.charAt(WIDTH)) ? WIDTH - 1 : WIDTH;
            lines.append(rest.substring(0, end).stripTrailing()).append('\n');
            rest = indent + rest.substring(end).stripLeading();
        }
        return lines + rest + "\n";
    }
}
