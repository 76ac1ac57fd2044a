package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.producers.archive.ResultCache;
import java.nio.file.Path;
import java.util.Optional;

/** Gives the analysis of a home's finished archives: from the cache, else from their events, and then into the cache. */
final class FinishedArchives {
    private final ArchiveStore store;
    private final ResultCache cache;

    FinishedArchives(ArchiveStore store) {
        this.store = store;
        cache = store.results();
    }

    /** Empty for a file that is still being written, or cannot be read as an archive. Safe to call from several threads. */
    Optional<ResultCache.Entry> of(Path archive) {
        return cache.find(archive)
                .or(() -> store.beingWritten(archive) ? Optional.empty() : cache.fill(archive, () -> analyse(archive)));
    }

    private Optional<ResultCache.Analysis> analyse(Path archive) {
        try {
            ArchiveReader.startOf(archive);
            // An archive carries its own labels and its own pause floor, so these options have no say.
            PastRuns past = new PastRuns(store, new ImportOptions(Labels.NONE, 0, 0), TableOptions.USUAL, 0)
                    .addEventsOf(archive)
                    .requireAll();
            return past.reports().isEmpty()
                    ? Optional.empty()
                    : Optional.of(new ResultCache.Analysis(past.reports(), past.warnings()));
        } catch (Failure damaged) {
            // Whoever reads it the plain way gets the same failure, and reports it.
            return Optional.empty();
        }
    }
}
