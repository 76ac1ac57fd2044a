package dev.pgtremor.producers.inputs;

import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.formats.Destination;
import dev.pgtremor.producers.formats.InputFormat;
import dev.pgtremor.producers.formats.SavedFile;
import java.io.IOException;
import java.util.List;

/** pgtremor's own archives. */
final class ArchiveFormat implements InputFormat {
    @Override
    public boolean recognises(String head) {
        return head.strip().lines().limit(1).anyMatch(ArchiveReader::begins);
    }

    @Override
    public boolean read(List<SavedFile> files, Destination destination) throws IOException {
        SavedFile file = files.get(0);
        file.readLines(
                destination, lines -> ArchiveReader.read(lines, file.name(), destination.events(), destination::doubt));
        return true;
    }
}
