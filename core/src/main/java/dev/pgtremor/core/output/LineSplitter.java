package dev.pgtremor.core.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.function.Consumer;

/** Cuts a stream of bytes into lines at LF, CRLF or CR, as the bytes come. A line is UTF-8, or else Windows-1252. */
public final class LineSplitter {

    private static final Charset LEGACY = Charset.forName("windows-1252");

    private final int longestBytes;
    private final Consumer<byte[]> lines;
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private boolean afterReturn;
    private boolean overlong;

    /** Whether the line so far needs no decoding. */
    private boolean ascii = true;

    /** A line much longer than the limit comes out in pieces, so that memory stays bounded. */
    public LineSplitter(int longestBytes, Consumer<String> lines) {
        this(line -> lines.accept(new String(line, UTF_8)), longestBytes);
    }

    private LineSplitter(Consumer<byte[]> lines, int longestBytes) {
        this.longestBytes = longestBytes;
        this.lines = lines;
    }

    /** One that hands on each line as UTF-8. */
    public static LineSplitter encoding(int longestBytes, Consumer<byte[]> lines) {
        return new LineSplitter(lines, longestBytes);
    }

    public void add(byte[] bytes, int length) {
        int start = 0;
        for (int end = lineBreak(bytes, 0, length); end < length; end = lineBreak(bytes, start, length)) {
            if (bytes[end] == '\r' || !afterReturn || end > start) {
                if (pending.size() == 0) {
                    lines.accept(encoded(Arrays.copyOfRange(bytes, start, end)));
                } else {
                    pending.write(bytes, start, end - start);
                    lines.accept(takePending());
                }
            }
            afterReturn = bytes[end] == '\r';
            start = end + 1;
        }
        afterReturn &= start == length;
        pending.write(bytes, start, length - start);
        if (pending.size() >= longestBytes) {
            overlong = true;
            lines.accept(takePending());
        }
    }

    /** Whether a line has had to come out in pieces. */
    public boolean overlong() {
        return overlong;
    }

    /** Takes what came after the last line break. */
    public String rest() {
        return new String(takePending(), UTF_8);
    }

    private byte[] takePending() {
        byte[] line = pending.toByteArray();
        pending.reset();
        return encoded(line);
    }

    private int lineBreak(byte[] bytes, int from, int length) {
        int at = afterPrintable(bytes, from, length);
        while (at < length && bytes[at] != '\n' && bytes[at] != '\r') {
            ascii &= bytes[at] >= 0;
            at = afterPrintable(bytes, at + 1, length);
        }
        return at;
    }

    /** Four bytes at a look, since the quick compiler unrolls no loop. A byte beyond ASCII is negative. */
    private static int afterPrintable(byte[] bytes, int from, int length) {
        int at = from;
        while (at + 4 <= length
                && ((bytes[at] - ' ') | (bytes[at + 1] - ' ') | (bytes[at + 2] - ' ') | (bytes[at + 3] - ' ')) >= 0) {
            at += 4;
        }
        while (at < length && bytes[at] >= ' ') {
            at++;
        }
        return at;
    }

    private byte[] encoded(byte[] line) {
        if (ascii) {
            return line;
        }
        ascii = true;
        String text = new String(line, UTF_8);
        if (text.indexOf('\ufffd') >= 0) {
            text = new String(line, LEGACY);
        }
        // Joining files leaves byte order marks at the starts of lines.
        return (text.startsWith("\ufeff") ? text.substring(1) : text).getBytes(UTF_8);
    }
}
