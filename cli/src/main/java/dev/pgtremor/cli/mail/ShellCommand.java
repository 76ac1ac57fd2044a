package dev.pgtremor.cli.mail;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.cli.rendering.ComparisonText;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** A command line that fits a mail, and that a shell reads as the same words when it is pasted. */
final class ShellCommand {
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");
    private static final String CONTINUED = " \\";
    private static final String INDENT = "    ";

    /** What a line holds before the mark of its continuation. */
    private static final int ROOM = ComparisonText.WIDTH - CONTINUED.length();

    private ShellCommand() {}

    static String wrapped(List<String> words) {
        StringBuilder text = new StringBuilder();
        String line = " ";
        for (int i = 0; i < words.size(); i++) {
            List<String> pieces = pieces(words.get(i));
            int length = pieces.get(0).length();
            // An option stays with its value, if a line can hold both.
            if (words.get(i).startsWith("-")
                    && i + 1 < words.size()
                    && !words.get(i + 1).startsWith("-")) {
                int both = length + 1 + quoted(words.get(i + 1)).length();
                length = INDENT.length() + both <= ROOM ? both : length;
            }
            if (i > 0 && line.length() + 1 + length > ROOM) {
                text.append(line).append(CONTINUED).append('\n');
                line = INDENT + pieces.get(0);
            } else {
                line += " " + pieces.get(0);
            }
            // A space or an indent would part the word.
            for (String piece : pieces.subList(1, pieces.size())) {
                text.append(line).append("\\\n");
                line = piece;
            }
        }
        return text + line + "\n";
    }

    /** A word in pieces that each fit a line, and are each quoted on their own. */
    private static List<String> pieces(String word) {
        List<String> pieces = new ArrayList<>();
        String piece = "";
        for (int letter : word.codePoints().toArray()) {
            String longer = piece + Character.toString(letter);
            if (INDENT.length() + quoted(longer).length() > ROOM) {
                pieces.add(quoted(piece));
                longer = Character.toString(letter);
            }
            piece = longer;
        }
        pieces.add(quoted(piece));
        return pieces;
    }

    /** A control character, such as a line break in a statement, is written as an escape. */
    private static String quoted(String word) {
        if (PLAIN.matcher(word).matches()) {
            return word;
        }
        if (word.chars().noneMatch(Character::isISOControl)) {
            return "'" + word.replace("'", "'\\''") + "'";
        }
        return word.codePoints().mapToObj(ShellCommand::escaped).collect(joining("", "$'", "'"));
    }

    private static String escaped(int letter) {
        return switch (letter) {
            case '\n' -> "\\n";
            case '\'', '\\' -> "\\" + Character.toString(letter);
            default ->
                Character.isISOControl(letter)
                        ? String.format(Locale.ROOT, "\\u%04x", letter)
                        : Character.toString(letter);
        };
    }
}
