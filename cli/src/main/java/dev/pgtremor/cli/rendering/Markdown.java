package dev.pgtremor.cli.rendering;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Figures;
import java.util.List;
import java.util.regex.Pattern;

/** Pieces of Markdown, in which a user's text stays text. */
public final class Markdown {
    private static final Pattern MARKUP = Pattern.compile("[\\\\`*\\[\\]<>|&~#$]|(?<![\\p{Alnum}])_|_(?![\\p{Alnum}])");

    /** What would begin a list of its own at the start of an item. */
    private static final Pattern BULLET = Pattern.compile("^(\\d*)([-+.)])(?= )");

    private Markdown() {}

    public static String escaped(String text) {
        return MARKUP.matcher(Figures.printable(text)).replaceAll("\\\\$0");
    }

    public static String list(List<String> items) {
        return items.stream()
                .map(item -> "- " + BULLET.matcher(escaped(item.strip())).replaceFirst("$1\\\\$2") + "\n")
                .collect(joining());
    }

    /** The first row is the header. All columns are flush right. */
    public static String table(List<List<String>> rows) {
        return row(rows.get(0)) + "|" + "---:|".repeat(rows.get(0).size()) + "\n"
                + rows.stream().skip(1).map(Markdown::row).collect(joining());
    }

    private static String row(List<String> cells) {
        return cells.stream().map(Markdown::escaped).collect(joining(" | ", "| ", " |\n"));
    }
}
