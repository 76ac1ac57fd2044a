package dev.pgtremor.producers.serverlog;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/** Reads what is added to one open file, whatever becomes of its name, and starts again when it is truncated. */
final class Tail implements Closeable {
    /** Reading more at once would take a second or more of a core from the benchmark. */
    static final int LARGEST_BACKLOG = 64 << 20;

    private static final int BLOCK = 64 << 10;
    /** So many bytes before our place show whether the file was truncated and has grown past it again. */
    private static final int LANDMARK = 256;

    /** Not a channel, which an interrupt of the reading thread would close. */
    private final RandomAccessFile file;

    private final LogParser parser;
    private final byte[] block = new byte[BLOCK];
    private byte[] landmark = {};
    private long position;
    private long lookedMs;
    private long grewMs;
    private boolean skipped;

    /** Starts at {@code from}, where the file ended at {@code sinceMs}. */
    Tail(Path path, long from, long sinceMs, Consumer<Entry> entries) throws IOException {
        file = new RandomAccessFile(path.toFile(), "r");
        parser = new LogParser(entries);
        lookedMs = sinceMs;
        grewMs = sinceMs;
        position = from;
        landmark = before(from);
    }

    /** Whether it starts in the middle of a line. */
    boolean midLine() {
        return landmark.length > 0 && landmark[landmark.length - 1] != '\n';
    }

    void rewind() {
        position = 0;
        landmark = new byte[0];
        parser.cut();
    }

    void read(long nowMs, long wallMs) throws IOException {
        Reading reading = new Reading(lookedMs, nowMs, wallMs);
        lookedMs = nowMs;
        long size = file.length();
        if (size < position || !Arrays.equals(landmark, before(position))) {
            rewind();
        }
        if (size == position) {
            parser.flush();
            return;
        }
        grewMs = nowMs;
        if (size - position > LARGEST_BACKLOG) {
            // A hole of zeros is no loss.
            file.seek(position);
            skipped |= file.read() != 0;
            position = size - LogForm.LONGEST;
            parser.cut();
        }
        file.seek(position);
        while (position < size) {
            int length = file.read(block, 0, (int) Math.min(BLOCK, size - position));
            if (length < 0) {
                break;
            }
            parser.accept(block, length, reading);
            position += length;
        }
        landmark = before(position);
    }

    LogParser parser() {
        return parser;
    }

    long position() {
        return position;
    }

    long grewMs() {
        return grewMs;
    }

    /** Whether it ever left a backlog unread. */
    boolean skipped() {
        return skipped;
    }

    @Override
    public void close() throws IOException {
        parser.cut();
        file.close();
    }

    private byte[] before(long offset) throws IOException {
        byte[] bytes = new byte[(int) Math.min(LANDMARK, offset)];
        file.seek(offset - bytes.length);
        return Arrays.copyOf(bytes, Math.max(0, file.read(bytes)));
    }
}
