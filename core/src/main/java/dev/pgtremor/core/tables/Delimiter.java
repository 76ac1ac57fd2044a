package dev.pgtremor.core.tables;

import java.util.List;
import java.util.regex.Pattern;

/** The ways in which cells are set apart, from the most telling to the least. */
enum Delimiter {
    BAR,
    TAB,
    SEMICOLON,
    COMMA,
    GAP,
    SPACE;

    private static final Pattern CLUTTER = Pattern.compile("\\e\\[[0-9;?]*[A-Za-z]|^(?:\\s*>)+ ?|[\\u200b\\ufeff]");
    private static final Pattern DECORATION =
            Pattern.compile("[\\s|+:=_─-╿-]*|\\s*(?:```|~~~|#(?!\\S)|//|sep=.).*|\\s*\\(\\d+ \\p{L}+\\)\\s*");

    private static final Pattern RULE = Pattern.compile("(?:[\\s|+:=;,\"─-╿-]|[(\\[](?i:tps|ms|%)[)\\]])*+");

    /** A line without mail quoting and colours; empty for a rule, a fence, a comment or psql's count of rows. */
    static String tidy(String line) {
        String text = unquoted(line)
                .replaceAll("[│┃║]", "|")
                .replaceAll("(?<=\\d)[\\u00a0\\u202f\\u2009](?=\\d{3}(?!\\d))", "'");
        // Other kinds of space become plain ones, and so do full-width letters and digits.
        text = java.text.Normalizer.normalize(text, java.text.Normalizer.Form.NFKC);
        return !text.contains("|") && DECORATION.matcher(text).matches() ? "" : text;
    }

    static String unquoted(String line) {
        return CLUTTER.matcher(line).replaceAll("");
    }

    /** Whether a line is only the rule or the units under a header, or a row of empty cells. */
    static boolean rule(String line) {
        return RULE.matcher(line).matches() && !line.isBlank();
    }

    /** A quick test that spares the splitting of most lines. */
    boolean mayBeIn(String line) {
        return switch (this) {
            case BAR -> line.contains("|");
            case TAB -> line.contains("\t");
            case SEMICOLON -> line.contains(";");
            case COMMA -> line.contains(",");
            case GAP -> line.strip().contains("  ") || line.contains("\t");
            case SPACE -> line.strip().contains(" ");
        };
    }

    boolean loose() {
        return this == GAP || this == SPACE;
    }

    List<String> split(String line) {
        List<String> cells =
                switch (this) {
                    case BAR ->
                        List.of(line.strip()
                                .replaceAll("^\\||(?<!\\\\)\\|$", "")
                                .split("(?<!\\\\)\\|", -1));
                    case TAB -> Csv.cells(line, '\t');
                    case SEMICOLON -> Csv.cells(line, ';');
                    case COMMA -> Csv.cells(line, ',');
                    case GAP -> List.of(line.strip().split("\\s{2,}|\\t", -1));
                    case SPACE -> List.of(line.strip().split("\\s+", -1));
                };
        return cells.stream()
                .map(cell -> this == BAR ? withoutMarkdown(cell.strip()) : cell.strip())
                .toList();
    }

    private static String withoutMarkdown(String cell) {
        return cell.replaceAll("^(\\*\\*|`)(.+)\\1$", "$2").replaceAll("\\\\(\\p{Punct})", "$1");
    }
}
