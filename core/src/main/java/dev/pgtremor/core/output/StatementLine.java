package dev.pgtremor.core.output;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line of the list that {@code pgbench -r} prints. An archive does not keep the list's heading, so it goes by its shape. */
public record StatementLine(double latencyMs, String text) {
    /** Six decimals up to 9.5. From 15 on, the counts of failures and retries stand before the statement. */
    private static final Pattern SHAPE =
            Pattern.compile("[\\s>|]+(\\d{1,9}\\.\\d{3}(?:\\d{3})?)\\s+(?:\\d+\\s+){0,2}([^\\d\\s].*)");

    private static final Pattern COMMAND = Pattern.compile(
            "(?i)[\\\\(]|/\\*|--|(?:abort|alter|analyze|begin|call|checkpoint|close|commit|copy|create|declare|delete|discard|do|drop"
                    + "|end|execute|explain|fetch|insert|listen|lock|merge|notify|prepare|refresh|release|reset|rollback|savepoint"
                    + "|select|set|show|start|table|truncate|update|vacuum|values|with)\\b");

    /** Longer statements are rare, and their beginning tells them apart. */
    private static final int LONGEST_TEXT = 200;

    /** A list must begin with a command, so that a column of other figures is not taken for one. */
    public static Optional<StatementLine> in(String raw, boolean withinList) {
        Matcher line = SHAPE.matcher(SavedLine.undressed(raw));
        if (!line.matches() || !(withinList || COMMAND.matcher(line.group(2)).lookingAt())) {
            return Optional.empty();
        }
        String text = line.group(2).replaceAll("\\s+", " ");
        return Optional.of(new StatementLine(
                Double.parseDouble(line.group(1)), text.substring(0, Math.min(LONGEST_TEXT, text.length()))));
    }
}
