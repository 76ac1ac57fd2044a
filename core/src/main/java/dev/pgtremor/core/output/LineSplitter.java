package dev.pgtremor.core.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.function.Consumer;

/** Cuts a stream of bytes into lines at LF, CRLF or CR, as the bytes come. A line is UTF-8, or else Windows-1252. */
public final class LineSplitter {

    private static final Charset LEGACY = Charset.forName("windows-1252");

    private final int longestBytes;
    private final Consumer<String> lines;
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private boolean afterReturn;
    private boolean overlong;

    /** A line much longer than the limit comes out in pieces, so that memory stays bounded. */
    public LineSplitter(int longestBytes, Consumer<String> lines) {
        this.longestBytes = longestBytes;
        this.lines = lines;
    }

    public void add(byte[] bytes, int length) {
        int start = 0;
        for (int end = lineBreak(bytes, 0, length); end < length; end = lineBreak(bytes, start, length)) {
            if (bytes[end] == '\r' || !afterReturn || end > start) {
                if (pending.size() == 0) {
                    lines.accept(text(bytes, start, end - start));
                } else {
                    pending.write(bytes, start, end - start);
                    lines.accept(rest());
                }
            }
            afterReturn = bytes[end] == '\r';
            start = end + 1;
        }
        afterReturn &= start == length;
        pending.write(bytes, start, length - start);
        if (pending.size() >= longestBytes) {
            overlong = true;
            lines.accept(rest());
        }
    }

    /** Whether a line has had to come out in pieces. */
    public boolean overlong() {
        return overlong;
    }

    /** Takes what came after the last line break. */
    public String rest() {
        byte[] bytes = pending.toByteArray();
        pending.reset();
        return text(bytes, 0, bytes.length);
    }

    private static int lineBreak(byte[] bytes, int from, int length) {
        int at = from;
        while (at < length && (bytes[at] > '\r' || (bytes[at] != '\n' && bytes[at] != '\r'))) {
            at++;
        }
        return at;
    }

    private static String text(byte[] bytes, int offset, int length) {
        String text = new String(bytes, offset, length, UTF_8);
        if (text.indexOf('\ufffd') >= 0) {
            text = new String(bytes, offset, length, LEGACY);
        }
        // Joining files leaves byte order marks at the starts of lines.
        return text.startsWith("\ufeff") ? text.substring(1) : text;
    }
}
