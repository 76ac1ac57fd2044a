package dev.pgtremor.producers.archive;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.transport.RecordId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * A home's note that it has sent an archive. Version 0.1.0 wrote empty files, which stand for {@link #UNKNOWN}.
 *
 * @param epoch the one under which the run was sent
 * @param quiet whether it was to alert no one
 * @param lastRecords if Kafka still has these, it has all of the run
 */
public record Receipt(String run, long epoch, boolean quiet, List<RecordId> lastRecords) {
    public static final Receipt UNKNOWN = new Receipt("", 0, false, List.of());

    /** In place of a topic's id, this names the receipts that a replay writes as it begins. */
    public static final String REPLAY_BEGUN = "replay-begun";

    public Receipt {
        requireNonNull(run, "run is missing");
        lastRecords = List.copyOf(lastRecords);
    }

    /** The receipt of an archive for the topic with this id, if there is one. */
    public static Optional<Receipt> read(ArchiveStore store, String topicId, Path archive) {
        try {
            return Optional.of(Codec.decode(Files.readAllBytes(file(store, topicId, archive)), Receipt.class));
        } catch (NoSuchFileException none) {
            return Optional.empty();
        } catch (IOException | UnreadableException e) {
            return Optional.of(UNKNOWN);
        }
    }

    public void write(ArchiveStore store, String topicId, Path archive) {
        try {
            PrivateFiles.replace(file(store, topicId, archive), Codec.encode(this));
        } catch (IOException diskFull) {
            // An empty file needs no space, and keeps the archive from being sent over and over.
            store.markPublished(ArchiveStore.nameOf(archive), topicId);
        }
    }

    private static Path file(ArchiveStore store, String topicId, Path archive) {
        return store.receipts(topicId).resolve(ArchiveStore.nameOf(archive));
    }
}
