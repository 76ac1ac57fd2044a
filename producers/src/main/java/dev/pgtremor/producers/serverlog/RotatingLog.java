package dev.pgtremor.producers.serverlog;

import static java.util.Objects.requireNonNullElse;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads what is added to a log from now on, in whichever of its files. A renamed file stays open, for the server may go on writing to it. */
final class RotatingLog implements Closeable {
    /** The current file, and a few before it. */
    private static final int MOST_OPEN = 4;
    /** A new file shows in its folder's time at once. An old one that is used again is looked for this often. */
    private static final long SEARCH_MS = 1000;

    private record Identity(Path path, Object inode) {
        boolean sameFile(Identity other) {
            return inode.equals(other.inode);
        }
    }

    private record Seen(Identity identity, long size, FileTime modified) {}

    private final LogNames names;
    private final Consumer<Entry> entries;
    private final Map<Identity, Tail> open = new LinkedHashMap<>();
    /** Where each file that is not open ended, when the run began or when we closed it. */
    private final Map<Identity, Long> readUpTo = new HashMap<>();

    private @Nullable FileTime folderModified;
    private long searchedMs;

    RotatingLog(LogNames names, Consumer<Entry> entries) {
        this.names = names;
        this.entries = entries;
    }

    /** Notes where each file ends. Returns the one that was written last, if there is any. */
    @Nullable
    Path start(long nowMs) throws IOException {
        searchedMs = nowMs;
        List<Seen> files = files();
        files.forEach(file -> readUpTo.put(file.identity(), file.size()));
        if (files.isEmpty()) {
            return null;
        }
        Seen latest = files.get(files.size() - 1);
        follow(latest, latest.size(), nowMs);
        return latest.identity().path();
    }

    void read(long nowMs, long wallMs) throws IOException {
        for (Tail tail : open.values()) {
            tail.read(nowMs, wallMs);
        }
        FileTime modified = Files.isDirectory(names.folder()) ? Files.getLastModifiedTime(names.folder()) : null;
        if (nowMs - searchedMs >= SEARCH_MS || (modified != null && !modified.equals(folderModified))) {
            folderModified = modified;
            search(nowMs, wallMs);
        }
    }

    /** Reads all that there is, up to the last entry's last line. */
    void readAll(long nowMs, long wallMs) throws IOException {
        folderModified = null;
        read(nowMs, wallMs);
        open.values().forEach(tail -> tail.finish(nowMs, wallMs));
    }

    Collection<Tail> tails() {
        return open.values();
    }

    @Override
    public void close() throws IOException {
        for (Tail tail : open.values()) {
            tail.close();
        }
        open.clear();
    }

    private void search(long nowMs, long wallMs) throws IOException {
        long sinceMs = searchedMs;
        searchedMs = nowMs;
        for (Seen file : files()) {
            // A new file may have been given the inode of a deleted one, so the name must match too.
            long from = readUpTo.getOrDefault(file.identity(), 0L);
            if (file.size() != from && open.keySet().stream().noneMatch(file.identity()::sameFile)) {
                Tail tail = follow(file, from, sinceMs);
                if (tail.midLine()) {
                    // It was truncated, and has grown past its old end.
                    tail.rewind();
                }
                tail.read(nowMs, wallMs);
            }
        }
    }

    private Tail follow(Seen file, long from, long sinceMs) throws IOException {
        if (open.size() == MOST_OPEN) {
            Map.Entry<Identity, Tail> quietest = Collections.min(
                    open.entrySet(), Map.Entry.comparingByValue(Comparator.comparingLong(Tail::grewMs)));
            // Once a deleted file is closed, its name may come back with the same inode.
            if (files().stream().anyMatch(other -> other.identity().equals(quietest.getKey()))) {
                readUpTo.put(quietest.getKey(), quietest.getValue().position());
            } else {
                readUpTo.remove(quietest.getKey());
            }
            quietest.getValue().close();
            open.remove(quietest.getKey());
        }
        Tail tail = new Tail(file.identity().path(), from, sinceMs, entries);
        open.put(file.identity(), tail);
        return tail;
    }

    /** In the order in which they were last written. */
    private List<Seen> files() throws IOException {
        List<Seen> files = new ArrayList<>();
        for (Path path : names.all()) {
            try {
                BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
                if (file.isRegularFile()) {
                    files.add(new Seen(
                            new Identity(path, requireNonNullElse(file.fileKey(), path)),
                            file.size(),
                            file.lastModifiedTime()));
                }
            } catch (NoSuchFileException rotatedAway) {
                // It may come, or come back.
            }
        }
        files.sort(Comparator.comparing(Seen::modified)
                .thenComparing(file -> file.identity().path()));
        return files;
    }
}
