package dev.pgtremor.producers.text;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/** Undoes gzip, and refuses a file that unpacks as no benchmark's output does. */
final class Unpacking extends GZIPInputStream {
    /** Logs shrink 5 to 30 times, and a file of one line over and over 300 to 1,000 times. */
    private static final int MOST_RATIO = 200;
    /** Up to this, the ratio does not matter. */
    private static final long HARMLESS_BYTES = 16L << 20;
    /** Over three hours of transactions at two million a second. */
    private static final long MOST_BYTES = 1L << 40;

    private long packed;
    private long unpacked;

    Unpacking(InputStream in) throws IOException {
        super(in, 1 << 14);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = super.read(into, offset, length);
        unpacked += Math.max(0, count);
        if (unpacked > MOST_BYTES || (unpacked > HARMLESS_BYTES && unpacked / MOST_RATIO > packed)) {
            throw new IOException(
                    "it unpacks to more than " + (unpacked > MOST_BYTES ? "1 TB" : MOST_RATIO + " times its size")
                            + ", which no benchmark's output does; if it really is one, pipe it in with zcat");
        }
        return count;
    }

    /** With this, a buffer reads once at a time, and so loses nothing when a later read finds the file broken off. */
    @Override
    public int available() {
        return 0;
    }

    @Override
    protected void fill() throws IOException {
        super.fill();
        packed += len;
    }
}
