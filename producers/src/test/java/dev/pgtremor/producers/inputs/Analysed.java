package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.archive.ArchiveStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads files as the command analyze does, for the tests of a tool's package. */
public final class Analysed {
    private Analysed() {}

    public static PastRuns of(Path path) {
        return new PastRuns(
                        new ArchiveStore(path.resolveSibling("home")),
                        new ImportOptions(Labels.NONE, 75, 0),
                        TableOptions.USUAL,
                        0)
                .add(path.toString())
                .requireAll();
    }

    public static PastRuns of(Path file, String text) {
        try {
            return of(Files.writeString(file, text));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
