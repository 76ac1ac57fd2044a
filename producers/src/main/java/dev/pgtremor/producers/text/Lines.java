package dev.pgtremor.producers.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.output.LineSplitter;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The lines of a stream of UTF-8, one at a time, with their numbers. */
public final class Lines implements Closeable {
    /** Above any event that pgtremor writes, and below Kafka's limit on a record. */
    private static final int LONGEST_LINE_BYTES = 900_000;

    private final InputStream in;
    private final boolean strict;
    private final Deque<byte[]> ready = new ArrayDeque<>();
    private final LineSplitter splitter = LineSplitter.encoding(LONGEST_LINE_BYTES, ready::add);
    private final byte[] buffer = new byte[16 * 1024];
    private long number;
    private boolean exhausted;
    private boolean lastUnfinished;
    private boolean truncated;

    /** A line beyond the limit comes out in pieces. */
    public Lines(InputStream in) {
        this(in, false);
    }

    private Lines(InputStream in, boolean strict) {
        this.in = in;
        this.strict = strict;
    }

    /** For a user's file, in which a line beyond the limit is an error. */
    public static Lines strict(InputStream in) {
        return new Lines(in, true);
    }

    /** Shows the next line without taking it. */
    public @Nullable String peek() throws IOException {
        fill();
        return text(ready.peek());
    }

    /** Returns null at the end. */
    public @Nullable String next() throws IOException {
        return text(take());
    }

    /** Takes the next line that is not blank, as UTF-8. Returns null at the end. */
    public byte @Nullable [] nextTextEncoded() throws IOException {
        passBlanks();
        return take();
    }

    /** Passes over blank lines, and shows the next one without taking it. */
    public @Nullable String peekText() throws IOException {
        passBlanks();
        return peek();
    }

    /** Of the line last taken, from 1. */
    public long number() {
        return number;
    }

    /** Whether the line last taken was the last of all, and had no line break. */
    public boolean unfinished() {
        return lastUnfinished && ready.isEmpty();
    }

    /** Whether the stream was compressed, and broke off before its end. */
    public boolean truncated() {
        return truncated;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private byte @Nullable [] take() throws IOException {
        fill();
        number += ready.isEmpty() ? 0 : 1;
        return ready.poll();
    }

    private void passBlanks() throws IOException {
        fill();
        while (!ready.isEmpty() && blank(ready.getFirst())) {
            take();
            fill();
        }
    }

    private static boolean blank(byte[] line) {
        return (line.length == 0 || line[0] <= ' ') && new String(line, UTF_8).isBlank();
    }

    private static @Nullable String text(byte @Nullable [] line) {
        return line == null ? null : new String(line, UTF_8);
    }

    private void fill() throws IOException {
        while (ready.isEmpty() && !exhausted) {
            int count = -1;
            try {
                count = in.read(buffer);
            } catch (EOFException e) {
                truncated = true;
            }
            if (count >= 0) {
                splitter.add(buffer, count);
                if (strict && splitter.overlong()) {
                    throw new IOException("line " + (number + ready.size()) + " is longer than "
                            + Figures.count(LONGEST_LINE_BYTES, "byte")
                            + "; expected the text of a benchmark's output, an archive or a table");
                }
            } else {
                exhausted = true;
                String rest = splitter.rest();
                lastUnfinished = !rest.isEmpty();
                if (lastUnfinished) {
                    ready.add(rest.getBytes(UTF_8));
                }
            }
        }
    }
}
