package dev.pgtremor.sinks.alerts;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The notices that one receiver has yet to get, each in a file. Only the holder of its ledger's lock takes them out. */
record Outbox(Path folder) {
    private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
    private static final String ENDING = ".json";

    void add(Notice notice) throws IOException {
        Path draft = Files.createTempFile(Files.createDirectories(folder), notice.timeMs() + "-", "");
        try {
            Files.move(
                    Files.write(draft, Codec.encode(notice)), Path.of(draft + ENDING), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Oldest first. */
    List<Path> files() {
        return Stream.of(requireNonNullElse(folder.toFile().list(), new String[0]))
                .filter(name -> name.endsWith(ENDING))
                .sorted()
                .map(folder::resolve)
                .toList();
    }

    /** A file that holds no notice is set aside, so that it holds up no other. */
    Optional<Notice> read(Path file) {
        try {
            return Optional.of(Codec.decode(Files.readAllBytes(file), Notice.class));
        } catch (IOException | UnreadableException e) {
            boolean moved = file.toFile().renameTo(Path.of(file + ".damaged").toFile());
            LOG.warn("{} cannot be read{}: {}", file, moved ? ", and is set aside" : "", Failure.reason(e));
            return Optional.empty();
        }
    }

    void remove(Path file) {
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            LOG.warn("{} was delivered, and cannot be removed: {}", file, Failure.reason(e));
        }
    }
}
