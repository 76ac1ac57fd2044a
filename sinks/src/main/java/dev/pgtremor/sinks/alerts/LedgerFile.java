package dev.pgtremor.sinks.alerts;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a ledger across restarts. */
record LedgerFile(Path file) {
    private static final Logger LOG = LoggerFactory.getLogger(LedgerFile.class);

    boolean exists() {
        return Files.exists(file);
    }

    /** Nothing if it is missing or cannot be read. */
    Optional<Ledger> load() {
        try {
            return Optional.of(Codec.decode(Files.readAllBytes(file), Ledger.class));
        } catch (NoSuchFileException missing) {
            return Optional.empty();
        } catch (IOException | UnreadableException e) {
            LOG.warn("{} cannot be read, and is rebuilt from the findings topic: {}", file, Failure.reason(e));
            return Optional.empty();
        }
    }

    void save(Ledger ledger) {
        try {
            Files.createDirectories(file.resolveSibling(""));
            Files.move(Files.write(Path.of(file + ".new"), Codec.encode(ledger)), file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            LOG.warn("{} cannot be written, so alerts may be sent again after a restart: {}", file, Failure.reason(e));
        }
    }
}
