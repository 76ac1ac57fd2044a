package dev.pgtremor.sweep.running;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.programs.Folders;
import dev.pgtremor.sweep.schedule.Slot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which runs belong to an unfinished sweep. It is also the lock that keeps a second sweep of the experiment out.
 *
 * <p>A run is noted before its benchmark starts, and how it went is read from its archive. So wherever a sweep is
 * killed, a run that finished is not made again, and one that did not is.
 */
final class Journal implements AutoCloseable {
    private static final String ENDING = ".journal";

    /**
     * One line. Its fields are a stored format.
     *
     * @param seconds null until the run is over
     */
    record Entry(String run, Slot slot, @Nullable Double seconds) {}

    private final Path file;
    private final FileChannel lock;

    /** Locks the experiment's folder. The fingerprint tells this study from the experiment's others. */
    Journal(Path folder, String fingerprint) {
        file = fileIn(folder, fingerprint);
        try {
            lock = FileChannel.open(
                    Folders.createPrivate(folder).resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (lock.tryLock() == null) {
                lock.close();
                throw Failure.badInput("another sweep of this experiment is running; wait for it, or stop it");
            }
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** The latest entry for each run. A line that was cut off is passed over. */
    static List<Entry> read(Path folder, String fingerprint) {
        Path file = fileIn(folder, fingerprint);
        Map<String, Entry> entries = new LinkedHashMap<>();
        try {
            for (String line : Files.exists(file)
                    ? new String(Files.readAllBytes(file), UTF_8).lines().toList()
                    : List.<String>of()) {
                decode(line).ifPresent(entry -> entries.put(entry.run(), entry));
            }
        } catch (IOException e) {
            throw Failure.badInput("cannot read " + file + " (" + Failure.reason(e) + ")", e);
        }
        return List.copyOf(entries.values());
    }

    /** Whether the experiment has an unfinished study that is not this one. */
    boolean hasOthers() {
        return Folders.list(file.resolve("..").normalize()).stream()
                .anyMatch(other -> other.toString().endsWith(ENDING) && !other.equals(file));
    }

    void note(Entry entry) {
        try {
            // The break comes first, so that it also ends a line that was cut off.
            Files.writeString(
                    file,
                    "\n" + new String(Codec.encode(entry), UTF_8),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    /** The next sweep of this plan is then a new one. The runs stay in the archive. */
    void forget() {
        Folders.remove(file);
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Optional<Entry> decode(String line) {
        try {
            return Optional.of(Codec.decode(line.getBytes(UTF_8), Entry.class));
        } catch (UnreadableException cutOff) {
            return Optional.empty();
        }
    }

    private static Path fileIn(Path folder, String fingerprint) {
        return folder.resolve(fingerprint + ENDING);
    }

    private Failure cannotWrite(IOException cause) {
        return Failure.badInput("cannot write " + file + " (" + Failure.reason(cause) + ")", cause);
    }
}
