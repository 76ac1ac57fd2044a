package dev.pgtremor.producers.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Payload;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds a run's payloads until its id is known, which is only at its end. A long run overflows into a temporary file. */
public final class RunPayloads implements Closeable {
    private static final int MOST_IN_MEMORY = 10_000;

    private final List<Payload> recent = new ArrayList<>();
    private final Digest intervals = new Digest();
    private @Nullable Path overflow;
    private long intervalCount;
    private double transactions;
    private double mostInAnInterval;

    public void add(Payload payload) {
        if (payload instanceof Interval interval) {
            intervalCount++;
            transactions += interval.transactions();
            mostInAnInterval = Math.max(mostInAnInterval, interval.transactions());
            intervals.add(Codec.encode(payload));
        }
        recent.add(payload);
        if (recent.size() < MOST_IN_MEMORY) {
            return;
        }
        try {
            overflow = overflow != null ? overflow : Files.createTempFile("pgtremor-", ".spool");
            try (OutputStream out =
                    new BufferedOutputStream(Files.newOutputStream(overflow, StandardOpenOption.APPEND))) {
                for (Payload each : recent) {
                    out.write(Codec.encode(each));
                    out.write('\n');
                }
            }
            recent.clear();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The hash of the intervals so far, with which a run's id begins. */
    public Digest digest() {
        return intervals;
    }

    public long intervalCount() {
        return intervalCount;
    }

    /** The sum over the intervals. */
    public double transactions() {
        return transactions;
    }

    /** The transactions of the busiest interval. */
    public double mostInAnInterval() {
        return mostInAnInterval;
    }

    public void forEach(Consumer<Payload> action) throws IOException {
        if (overflow != null) {
            try (BufferedReader in = Files.newBufferedReader(overflow)) {
                for (String line = in.readLine(); line != null; line = in.readLine()) {
                    action.accept(Codec.decode(line.getBytes(UTF_8), Payload.class));
                }
            } catch (UnreadableException e) {
                throw new IOException("the temporary file " + overflow + " was changed", e);
            }
        }
        recent.forEach(action);
    }

    @Override
    public void close() throws IOException {
        recent.clear();
        if (overflow != null) {
            Files.deleteIfExists(overflow);
        }
        overflow = null;
    }
}
