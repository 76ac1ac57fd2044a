package dev.pgtremor.producers.archive;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.transport.Order;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.function.Uncheck;

/** Deletes runs from a home, and keeps a note of each until the pipeline has been told. */
public final class Deletions {
    private static final String ENDING = ".json";

    /** With less room than this, a small file that cannot be written is put down to a full disk. */
    private static final long NEARLY_FULL_BYTES = 1 << 20;

    private final ArchiveStore store;
    private final Path folder;
    private final IOBiConsumer<Path, byte[]> writer;

    Deletions(ArchiveStore store, Path folder) {
        this(store, folder, PrivateFiles::replace);
    }

    Deletions(ArchiveStore store, Path folder, IOBiConsumer<Path, byte[]> writer) {
        this.writer = writer;
        this.store = store;
        this.folder = folder;
    }

    /** Removes the run's archives, its exclusion and its receipts. Fails while it is still going. */
    public void delete(Event start) {
        List<Path> archives = archivesOf(start.run());
        if (archives.stream().anyMatch(store::beingWritten)) {
            throw Failure.badInput("run " + start.run() + " is still going; stop it first");
        }
        Path note = note(start.run());
        byte[] order = Codec.encode(new Order(Order.Kind.DELETE, start.run(), start.experiment()));
        boolean noted;
        try {
            // The note comes first, so that after a crash in between the run is either whole or known to be gone.
            noted = writeIfThereIsRoom(note, order);
            for (Path archive : archives) {
                store.remove(ArchiveStore.nameOf(archive));
            }
            store.exclusions().remove(start.run());
        } catch (IOException e) {
            throw Failure.badInput("cannot delete run " + start.run() + " (" + Failure.reason(e) + ")", e);
        }
        if (!noted) {
            try {
                // On a full disk, the room for the note is what the archive has just left.
                writer.accept(note, order);
            } catch (IOException e) {
                throw Failure.badInput(
                        "the archive of run " + start.run()
                                + " is deleted, but a pipeline that has the run keeps it, because " + note
                                + " still cannot be written (" + Failure.reason(e) + ")",
                        e);
            }
        }
    }

    /** Those that the pipeline has yet to hear of. A run whose archive is back is no longer deleted. */
    public List<Order> untold() {
        return Stream.of(requireNonNullElse(folder.toFile().list(), new String[0]))
                .filter(name -> name.endsWith(ENDING))
                .sorted()
                .flatMap(name -> read(folder.resolve(name)).stream())
                .filter(order -> store.find(order.subject()).isEmpty())
                .toList();
    }

    public void told(Order order) {
        Uncheck.run(() -> Files.deleteIfExists(note(order.subject())));
    }

    private boolean writeIfThereIsRoom(Path note, byte[] order) throws IOException {
        try {
            writer.accept(note, order);
            return true;
        } catch (IOException e) {
            // The message covers a quota, and the free space a message in another language.
            if (Failure.reason(e).matches(".*(No space left|quota exceeded).*")
                    || store.folder().toFile().getUsableSpace() < NEARLY_FULL_BYTES) {
                return false;
            }
            throw e;
        }
    }

    /** By their content, since a file may have been renamed or copied. */
    private List<Path> archivesOf(String run) {
        List<Path> found = new ArrayList<>();
        for (Path archive : store.archives()) {
            try {
                if (ArchiveReader.startOf(archive).run().equals(run)) {
                    found.add(archive);
                }
            } catch (Failure damaged) {
                // It cannot be the one that is meant.
            }
        }
        for (Path archive : found) {
            ArchiveReader.forEach(archive, event -> {
                if (!event.run().equals(run)) {
                    throw Failure.badInput(archive + " also holds run " + event.run() + "; split the file first");
                }
            });
        }
        return found;
    }

    private Path note(String run) {
        return folder.resolve(run + ENDING);
    }

    private static Optional<Order> read(Path file) {
        try {
            return Optional.of(Codec.decode(Files.readAllBytes(file), Order.class));
        } catch (NoSuchFileException toldMeanwhile) {
            return Optional.empty();
        } catch (IOException | UnreadableException e) {
            throw Failure.badInput("cannot read " + file + " (" + Failure.reason(e) + "); remove it", e);
        }
    }
}
