package dev.pgtremor.producers.serverlog;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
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

    private final Path path;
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
        this.path = path;
        parser = new LogParser(entries);
        lookedMs = sinceMs;
        grewMs = sinceMs;
        position = from;
        landmark = before(file, from);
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
        if (size < position || !Arrays.equals(landmark, before(file, position))) {
            readRestOfCopy(reading);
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
        parse(file, size, reading);
        landmark = before(file, position);
    }

    /** Nothing more will be read, so a last line counts even without its line feed. */
    void finish(long nowMs, long wallMs) {
        parser.finish(new Reading(lookedMs, nowMs, wallMs));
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

    /** What was written between our last look and the truncation is only in the copy that logrotate made. */
    private void readRestOfCopy(Reading reading) throws IOException {
        Path beside = path.resolveSibling(path.getFileName() + ".1");
        if (Files.isRegularFile(beside) && Files.isReadable(beside)) {
            try (RandomAccessFile copy = new RandomAccessFile(beside.toFile(), "r")) {
                if (Arrays.equals(landmark, before(copy, position))) {
                    parse(copy, Math.min(copy.length(), position + LARGEST_BACKLOG), reading);
                }
            }
        }
    }

    private void parse(RandomAccessFile source, long end, Reading reading) throws IOException {
        source.seek(position);
        while (position < end) {
            int length = source.read(block, 0, (int) Math.min(BLOCK, end - position));
            if (length < 0) {
                break;
            }
            parser.accept(block, length, reading);
            position += length;
        }
    }

    private static byte[] before(RandomAccessFile file, long offset) throws IOException {
        byte[] bytes = new byte[(int) Math.min(LANDMARK, offset)];
        file.seek(offset - bytes.length);
        return Arrays.copyOf(bytes, Math.max(0, file.read(bytes)));
    }
}
