package dev.pgtremor.producers.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;

/**
 * The name of the file that each replayed run came from. It is kept outside the archive, which is the same however the
 * file was named.
 */
public record SourceNames(Path folder) {
    public void record(String run, String name) throws IOException {
        PrivateFiles.replace(folder.resolve(run), name.getBytes(UTF_8));
    }

    Set<String> runs() {
        return Set.of(requireNonNullElse(folder.toFile().list(), new String[0]));
    }

    Optional<String> read(String run) {
        try {
            return Optional.of(Files.readString(folder.resolve(run))).filter(name -> !name.isEmpty());
        } catch (IOException lost) {
            return Optional.empty();
        }
    }

    void remove(String run) throws IOException {
        Files.deleteIfExists(folder.resolve(run));
    }
}
