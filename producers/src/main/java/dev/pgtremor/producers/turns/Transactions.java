package dev.pgtremor.producers.turns;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The lines that one thread of our own pgbench logs, one at a time. The file may grow: after its end it is asked again. A line
 * that is cut off, or has too few columns, is passed over.
 */
final class Transactions implements AutoCloseable {
    /** The columns: client, number, latency, script, epoch seconds and microseconds. */
    private static final int LATENCY = 2;

    private static final int SECONDS = 4;
    private static final int MICROS = 5;

    /** Negative for a transaction that failed, which has a word in that column. */
    long latencyUs;

    long endUs;

    private final InputStream in;
    private final byte[] buffer = new byte[1 << 16];
    private final long[] columns = new long[MICROS + 2];
    private int position;
    private int filled;
    private int column;
    private boolean holding;

    Transactions(Path file) throws IOException {
        in = Files.newInputStream(file);
    }

    /** Whether there is a next transaction for now, which the fields then describe until it is taken. */
    boolean peek() throws IOException {
        while (!holding && (position < filled || fill())) {
            byte next = buffer[position++];
            if (next == '\n') {
                holding = column >= MICROS;
                latencyUs = columns[LATENCY];
                endUs = columns[SECONDS] * 1_000_000 + columns[MICROS];
                column = 0;
                columns[0] = 0;
            } else if (next == ' ') {
                column = Math.min(column + 1, MICROS + 1);
                columns[column] = 0;
            } else {
                columns[column] = next >= '0' && next <= '9' ? columns[column] * 10 + next - '0' : -1;
            }
        }
        return holding;
    }

    void take() {
        holding = false;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private boolean fill() throws IOException {
        position = 0;
        filled = Math.max(0, in.read(buffer));
        return filled > 0;
    }
}
