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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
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

    /** Removes the run's archives, its exclusion, its note and its receipts. Fails while it is still going. */
    public void delete(Event start) {
        deleteAll(List.of(start), run -> {});
    }

    /** Deletes several runs, and tells of each once it is gone. If one of them must not be deleted, none is. */
    public void deleteAll(List<Event> starts, Consumer<String> deleted) {
        Map<String, Event> byRun = new LinkedHashMap<>();
        starts.forEach(start -> byRun.putIfAbsent(start.run(), start));
        Map<String, List<Path>> archives = archivesOf(byRun.keySet());
        Map<String, List<Path>> receipts = store.receiptsOfAnnotations();
        byRun.forEach((run, start) -> {
            delete(start, archives.getOrDefault(run, List.of()), receipts.getOrDefault(run, List.of()));
            deleted.accept(run);
        });
    }

    /** Removes a run that this process is writing, without a look at any other archive. Returns the order for the pipeline. */
    public Order discard(Event start) throws IOException {
        Order order = new Order(Order.Kind.DELETE, start.run(), start.experiment());
        writer.accept(note(start.run()), Codec.encode(order));
        store.remove(start.run(), List.of());
        store.notes().remove(start.run());
        return order;
    }

    private void delete(Event start, List<Path> archives, List<Path> receipts) {
        Path note = note(start.run());
        byte[] order = Codec.encode(new Order(Order.Kind.DELETE, start.run(), start.experiment()));
        boolean noted;
        try {
            // The note comes first, so that after a crash in between the run is either whole or known to be gone.
            noted = writeIfThereIsRoom(note, order);
            for (Path archive : archives) {
                store.remove(ArchiveStore.nameOf(archive), receipts);
            }
            store.exclusions().remove(start.run());
            store.notes().remove(start.run());
            store.sourceNames().remove(start.run());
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

    /** By their content, since a file may have been renamed or copied. Fails if one of them must not be deleted. */
    private Map<String, List<Path>> archivesOf(Set<String> runs) {
        Map<String, List<Path>> found = new TreeMap<>();
        for (Path archive : store.archives()) {
            try {
                String run = ArchiveReader.startOf(archive).run();
                if (runs.contains(run)) {
                    found.computeIfAbsent(run, absent -> new ArrayList<>()).add(archive);
                }
            } catch (Failure damaged) {
                // It cannot be one of those that are meant.
            }
        }
        found.forEach((run, archives) -> archives.forEach(archive -> requireDeletable(run, archive)));
        return found;
    }

    private void requireDeletable(String run, Path archive) {
        if (store.beingWritten(archive)) {
            throw Failure.badInput("run " + run + " is still going; stop it first");
        }
        ArchiveReader.forEach(archive, event -> {
            if (!event.run().equals(run)) {
                throw Failure.badInput(archive + " also holds run " + event.run() + "; split the file first");
            }
        });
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
