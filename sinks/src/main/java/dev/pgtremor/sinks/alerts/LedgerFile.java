package dev.pgtremor.sinks.alerts;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a ledger across restarts. */
record LedgerFile(Path file) {
    private static final Logger LOG = LoggerFactory.getLogger(LedgerFile.class);

    /** Begins a new one, as of now, if there is none. */
    Ledger load(long nowMs) {
        try {
            if (Files.exists(file)) {
                return Codec.decode(Files.readAllBytes(file), Ledger.class);
            }
        } catch (IOException | UnreadableException e) {
            LOG.warn("{} cannot be read, so alerts that are firing may be sent again: {}", file, Failure.reason(e));
        }
        Ledger ledger = new Ledger(nowMs);
        save(ledger);
        return ledger;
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
