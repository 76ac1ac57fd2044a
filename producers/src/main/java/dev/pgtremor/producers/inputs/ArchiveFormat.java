package dev.pgtremor.producers.inputs;

import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.formats.ImportTarget;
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
    public boolean read(List<SavedFile> files, ImportTarget target) throws IOException {
        SavedFile file = files.get(0);
        file.readLines(target, lines -> ArchiveReader.read(lines, file.name(), target.events(), target::doubt));
        return true;
    }
}
