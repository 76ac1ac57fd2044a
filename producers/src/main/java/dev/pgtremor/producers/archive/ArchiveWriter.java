package dev.pgtremor.producers.archive;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Appends events to an archive, and lets publishers follow it.
 *
 * <p>Each event is handed to the operating system at once, so it survives the death of this process. It is not synced,
 * for that would disturb a database on the same disk: a power cut can lose the last seconds. While writing fails, events
 * wait in memory, where followers still see them, and are written when the disk has room again.
 */
public final class ArchiveWriter implements AutoCloseable {
    /** Some two hours of a sampled run. Past it, events are lost. */
    private static final int MOST_UNWRITTEN_BYTES = 8 << 20;

    private final Path file;
    private final OutputStream out;
    private final Consumer<String> warnings;
    private final Closeable release;
    private byte[] unwritten = new byte[4096];
    private int unwrittenBytes;
    private long writtenBytes;
    private long lostEvents;
    private boolean warned;
    private boolean closed;

    ArchiveWriter(Path file, OutputStream out, Consumer<String> warnings, Closeable release) {
        this.file = file;
        this.out = out;
        this.warnings = warnings;
        this.release = release;
    }

    public Path file() {
        return file;
    }

    public synchronized void append(Event event) {
        byte[] line = Codec.encode(event);
        int needed = unwrittenBytes + line.length + 1;
        if (needed > MOST_UNWRITTEN_BYTES) {
            lostEvents++;
        } else {
            if (needed > unwritten.length) {
                unwritten = Arrays.copyOf(unwritten, Math.min(2 * needed, MOST_UNWRITTEN_BYTES));
            }
            System.arraycopy(line, 0, unwritten, unwrittenBytes, line.length);
            unwritten[needed - 1] = '\n';
            unwrittenBytes = needed;
        }
        write();
        notifyAll();
    }

    /** No more events will come: followers reach their end. The archive stays marked as ours until {@link #close}. */
    public synchronized void finish() {
        if (!closed && (unwrittenBytes > 0 || lostEvents > 0)) {
            warnings.accept("WARNING: the archive " + file + " lacks events that could not be written");
        }
        closed = true;
        notifyAll();
    }

    public synchronized boolean finished() {
        return closed;
    }

    /** The archive from its first byte. Reading waits for more until it is finished. */
    public InputStream follow() throws IOException {
        RandomAccessFile reader = new RandomAccessFile(file.toFile(), "r");
        return new InputStream() {
            private long position;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = readAt(reader, position, into, offset, length);
                position += Math.max(0, count);
                return count;
            }

            @Override
            public void close() throws IOException {
                reader.close();
            }
        };
    }

    @Override
    public void close() {
        finish();
        try (release;
                out) {
            out.flush();
        } catch (IOException e) {
            warnings.accept("WARNING: cannot close the archive " + file + ": " + Failure.reason(e));
        }
    }

    private void write() {
        int count = unwrittenBytes;
        try {
            out.write(unwritten, 0, count);
        } catch (IOException e) {
            // A full disk takes a part of a write before it fails.
            count = (int) Math.max(0, Math.min(count, file.toFile().length() - writtenBytes));
            if (!warned) {
                warnings.accept("WARNING: cannot write the archive " + file + " (" + Failure.reason(e)
                        + "). The benchmark goes on; free some space, and its events will be written.");
            }
            warned = true;
        }
        writtenBytes += count;
        unwrittenBytes -= count;
        System.arraycopy(unwritten, count, unwritten, 0, unwrittenBytes);
    }

    private synchronized int readAt(RandomAccessFile reader, long position, byte[] into, int offset, int length)
            throws IOException {
        try {
            while (position == writtenBytes + unwrittenBytes && !closed) {
                wait();
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException("stopped following " + file);
        }
        if (position < writtenBytes) {
            reader.seek(position);
            return reader.read(into, offset, (int) Math.min(length, writtenBytes - position));
        }
        int count = (int) Math.min(length, writtenBytes + unwrittenBytes - position);
        System.arraycopy(unwritten, (int) (position - writtenBytes), into, offset, count);
        return count == 0 ? -1 : count;
    }
}
