package dev.pgtremor.producers.archive;

import dev.pgtremor.core.results.Note;
import dev.pgtremor.core.results.Warning;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a home knows of its runs besides their archives. It sees the files that existed when it was made. */
public final class Annotations {
    private final ArchiveStore store;
    private final Consumer<Warning> warnings;
    private final Set<String> excluded;
    private final Set<String> noted;
    private final Set<String> imported;
    private final Map<String, Optional<String>> notes = new ConcurrentHashMap<>();

    Annotations(ArchiveStore store, Consumer<Warning> warnings) {
        this.store = store;
        this.warnings = warnings;
        excluded = store.exclusions().excludedRuns();
        noted = store.notes().runs();
        imported = store.sourceNames().runs();
    }

    public boolean excluded(String run) {
        return excluded.contains(run);
    }

    public @Nullable String note(String run) {
        return noted.contains(run) ? notes.computeIfAbsent(run, this::readNote).orElse(null) : null;
    }

    /** The file that a replayed run came from, as the user named it. */
    public @Nullable String file(String run) {
        return imported.contains(run) ? store.sourceNames().read(run).orElse(null) : null;
    }

    private Optional<String> readNote(String run) {
        return store.notes().read(run, warnings).map(Note::text).filter(text -> !text.isEmpty());
    }
}
