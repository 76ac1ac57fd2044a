package dev.pgtremor.core.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.io.NumberInput;
import java.util.Arrays;

/**
 * Steps through JSON that is laid out as {@link Codec} writes it. After anything else it only notes that it has failed,
 * and what it returns means nothing.
 */
final class JsonCursor {
    /** A double holds every whole number of so many digits, so one division rounds it correctly. */
    private static final int MOST_DIGITS = 15;

    private final byte[] json;
    private int at;
    private boolean failed;

    JsonCursor(byte[] json) {
        this.json = json;
    }

    /** JSON's own text, with ' for ". */
    static byte[] literal(String text) {
        return text.replace('\'', '"').getBytes(ISO_8859_1);
    }

    boolean failed() {
        return failed;
    }

    int position() {
        return at;
    }

    void moveTo(int position) {
        at = position;
    }

    boolean done() {
        return !failed && at == json.length;
    }

    JsonCursor must(byte[] literal) {
        failed |= !skip(literal);
        return this;
    }

    boolean skip(byte[] literal) {
        int end = at + literal.length;
        if (end > json.length || !Arrays.equals(json, at, end, literal, 0, literal.length)) {
            return false;
        }
        at = end;
        return true;
    }

    /** Up to the closing quote, or to the first character that is escaped or not ASCII. */
    String text() {
        byte[] text = json;
        int start = at;
        int end = start;
        while (end < text.length && text[end] >= ' ' && text[end] != '"' && text[end] != '\\') {
            end++;
        }
        at = end;
        return new String(text, start, end - start, ISO_8859_1);
    }

    double decimal() {
        int start = at;
        long whole = digits(0);
        failed |= at - start > 1 && json[start] == '0';
        if (failed || at == json.length || json[at] != '.') {
            failed = true;
            return 0;
        }
        int point = ++at;
        long digits = digits(whole);
        boolean exponent = at < json.length && json[at] == 'E';
        if (exponent) {
            at += at + 1 < json.length && json[at + 1] == '-' ? 2 : 1;
            digits(0);
        }
        if (exponent || at - start > MOST_DIGITS + 1) {
            return failed ? 0 : NumberInput.parseDouble(new String(json, start, at - start, ISO_8859_1), true);
        }
        double scale = 1;
        for (int i = point; i < at; i++) {
            scale *= 10;
        }
        return (double) digits / scale;
    }

    long whole() {
        int start = at;
        long value = digits(0);
        failed |= at - start > MOST_DIGITS || (at - start > 1 && json[start] == '0');
        return value;
    }

    private long digits(long before) {
        byte[] text = json;
        int end = at;
        long value = before;
        while (end < text.length && text[end] >= '0' && text[end] <= '9') {
            value = value * 10 + (text[end++] - '0');
        }
        failed |= end == at;
        at = end;
        return value;
    }
}
