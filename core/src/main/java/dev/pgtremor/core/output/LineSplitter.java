package dev.pgtremor.core.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.function.Consumer;

/** Cuts a stream of UTF-8 into lines at LF, CRLF or CR, as the bytes come. */
public final class LineSplitter {
    private static final byte[] BYTE_ORDER_MARK = "\ufeff".getBytes(UTF_8);

    private final int longestBytes;
    private final Consumer<byte[]> lines;
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private boolean afterReturn;
    private boolean overlong;

    /** A line much longer than the limit comes out in pieces, so that memory stays bounded. */
    public LineSplitter(int longestBytes, Consumer<String> lines) {
        this(line -> lines.accept(new String(line, UTF_8)), longestBytes);
    }

    private LineSplitter(Consumer<byte[]> lines, int longestBytes) {
        this.longestBytes = longestBytes;
        this.lines = lines;
    }

    /** Returns a splitter that hands on each line as bytes, without decoding it. */
    public static LineSplitter encoding(int longestBytes, Consumer<byte[]> lines) {
        return new LineSplitter(lines, longestBytes);
    }

    public void add(byte[] bytes, int length) {
        int start = 0;
        for (int end = nextBreak(bytes, 0, length); end < length; end = nextBreak(bytes, start, length)) {
            if (bytes[end] == '\r' || !afterReturn || end > start) {
                pending.write(bytes, start, end - start);
                lines.accept(takePending());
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

    private static int nextBreak(byte[] bytes, int from, int length) {
        int at = from;
        while (at < length && (bytes[at] > '\r' || (bytes[at] != '\n' && bytes[at] != '\r'))) {
            at++;
        }
        return at;
    }

    /** Any line can begin with a byte order mark, if files were joined with cat. */
    private byte[] takePending() {
        byte[] line = pending.toByteArray();
        pending.reset();
        int mark = BYTE_ORDER_MARK.length;
        return Arrays.equals(line, 0, Math.min(mark, line.length), BYTE_ORDER_MARK, 0, mark)
                ? Arrays.copyOfRange(line, mark, line.length)
                : line;
    }
}
