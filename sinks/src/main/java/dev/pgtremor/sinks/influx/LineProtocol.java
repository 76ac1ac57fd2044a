package dev.pgtremor.sinks.influx;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One line of InfluxDB's line protocol. No text, whatever it holds, can end a tag, a field or the line early.
 *
 * <p>The protocol cannot carry a line break, nor a backslash at the end of a tag or before one of its separators. Those
 * become the look-alikes ␊ and ⧵.
 */
final class LineProtocol {
    private static final Pattern UNSAFE_BACKSLASH = Pattern.compile("\\\\(?=[,= \"\\\\]|\\z)");
    private static final Pattern SEPARATOR = Pattern.compile("[,= ]");

    /** InfluxDB allows a series key, and a string, 64 KB each; a character takes up to four bytes. */
    private static final int LONGEST_TAG = 1000;

    private static final int LONGEST_STRING = 10_000;

    private final StringBuilder line;
    private boolean hasFields;

    LineProtocol(String measurement) {
        line = new StringBuilder(256).append(measurement);
    }

    /** All tags come before the first field. An empty tag is left out, since InfluxDB has no such thing. */
    LineProtocol tag(String name, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            line.append(',').append(name).append('=').append(key(value));
        }
        return this;
    }

    LineProtocol number(String name, @Nullable Double value) {
        if (value != null && Double.isFinite(value)) {
            Figures.append(field(name), value);
        }
        return this;
    }

    /** A name that InfluxDB keeps for itself is left out. */
    LineProtocol numbers(Map<String, Double> values) {
        values.forEach((name, value) -> {
            if (!name.isEmpty() && !name.equals("time")) {
                number(key(name).replace('"', '\''), value);
            }
        });
        return this;
    }

    LineProtocol whole(String name, @Nullable Long value) {
        if (value != null) {
            field(name).append(value.longValue()).append('i');
        }
        return this;
    }

    LineProtocol flag(String name, boolean value) {
        field(name).append(value);
        return this;
    }

    /** Null is written as empty: points merge, so a field that is left out would keep its old value. */
    LineProtocol text(String name, @Nullable String value) {
        String shown = Figures.printable(cut(requireNonNullElse(value, ""), LONGEST_STRING));
        field(name)
                .append('"')
                .append(shown.replace("\\", "\\\\").replace("\"", "\\\""))
                .append('"');
        return this;
    }

    /** The line; or none, since a point without fields does not exist. */
    List<String> at(long timeMs) {
        return hasFields ? List.of(line.append(' ').append(timeMs).toString()) : List.of();
    }

    private StringBuilder field(String name) {
        line.append(hasFields ? ',' : ' ').append(name).append('=');
        hasFields = true;
        return line;
    }

    private static boolean harmless(String text) {
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            if (letter <= ' ' || letter > '~' || letter == ',' || letter == '=' || letter == '\\') {
                return false;
            }
        }
        return text.length() <= LONGEST_TAG;
    }

    /** What a tag of this text reads as, quoted for InfluxQL. */
    static String literal(String tag) {
        return "'" + stored(tag).replace("\\", "\\\\").replace("'", "\\'") + "'";
    }

    private static String key(String text) {
        return harmless(text) ? text : SEPARATOR.matcher(stored(text)).replaceAll("\\\\$0");
    }

    private static String stored(String text) {
        String shown = Figures.printable(cut(text, LONGEST_TAG));
        return shown.indexOf('\\') < 0 ? shown : UNSAFE_BACKSLASH.matcher(shown).replaceAll("⧵");
    }

    private static String cut(String text, int length) {
        return text.length() <= length ? text : text.substring(0, length);
    }
}
