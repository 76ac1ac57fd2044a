package dev.pgtremor.infra;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.programs.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.record.FileRecords;
import org.apache.kafka.common.record.RecordBatch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks the local broker's files before it starts, and sets them aside if they have lost or garbled a record.
 *
 * <p>The broker never syncs its log, for the benchmark's sake. After a power cut it would start with a shorter log, and
 * all that was derived from the lost end would be wrong: the jobs' checkpoints, the groups' offsets and the home's
 * receipts. A new log has new topic ids, which void all three at once, and the archives fill it again.
 */
final class BrokerLog {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerLog.class);

    /** The log's segments, and the snapshots of the broker's metadata. Both are sequences of record batches. */
    private static final Pattern BATCHES = Pattern.compile("\\d+\\.log|\\d+-\\d+\\.checkpoint");

    /** The broker writes this file after it has synced everything, and removes it when it starts. */
    private static final String CLEAN_SHUTDOWN = ".kafka_cleanshutdown";

    private final StackFolder folder;
    private final String bootId;
    private Note noted = Note.NONE;

    /** What the log held when it was last seen: the sizes of our topics' segments, by partition and by name. */
    record Note(String bootId, Map<String, Map<String, Long>> segments) {
        static final Note NONE = new Note("", Map.of());

        Note {
            requireNonNull(bootId, "boot_id is missing");
            segments = Map.copyOf(segments);
        }
    }

    /** The boot id changes each time that the machine starts. */
    BrokerLog(StackFolder folder, String bootId) {
        this.folder = folder;
        this.bootId = bootId;
    }

    /** Empty where the kernel does not tell. */
    static String currentBootId() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
        } catch (IOException notLinux) {
            return "";
        }
    }

    /** Moves a damaged log out of the broker's way, in place of an earlier one. */
    void setAsideIfDamaged() throws IOException {
        Optional<String> damage = damage();
        if (damage.isPresent()) {
            LOG.warn(
                    "Kafka's log is moved to {} and filled again from the archives: {}",
                    folder.damagedKafka(),
                    damage.get());
            Folders.remove(folder.damagedKafka());
            Files.move(folder.kafka(), folder.damagedKafka());
            Files.writeString(folder.damagedKafka().resolve(StackFolder.DAMAGE_REASON), damage.get() + "\n");
        }
        // Synced, since the boot id must outlast a power cut.
        write(StandardOpenOption.SYNC);
    }

    /** Notes how long the segments are now. Without that, a log that was cut between two batches would look whole. */
    synchronized void noteSizes() {
        try {
            write(StandardOpenOption.WRITE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void write(StandardOpenOption how) throws IOException {
        Note now = new Note(bootId, segments());
        if (!now.equals(noted)) {
            Path draft = Path.of(noteFile() + ".new");
            Files.write(draft, Codec.encode(now), StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, how);
            Files.move(draft, noteFile(), StandardCopyOption.ATOMIC_MOVE);
            noted = now;
        }
    }

    private Optional<String> damage() throws IOException {
        if (Folders.list(folder.kafka()).isEmpty()) {
            return Optional.empty();
        }
        boolean crashed = !Files.exists(folder.kafka().resolve(CLEAN_SHUTDOWN));
        Note note = Note.NONE;
        if (Files.exists(noteFile())) {
            try {
                note = Codec.decode(Files.readAllBytes(noteFile()), Note.class);
            } catch (UnreadableException cutShort) {
                // It is replaced in one step, so only a crash of the machine leaves a part of it.
                note = new Note("unknown", Map.of());
            }
            if (crashed && !note.bootId().equals(bootId)) {
                return Optional.of("the machine went down while the stack was running");
            }
        }
        return shrunk(note)
                .or(() -> Folders.list(folder.kafka()).stream()
                        .flatMap(partition -> Folders.list(partition).stream())
                        .filter(file -> BATCHES.matcher(name(file)).matches() && !intact(file))
                        .map(file -> folder.kafka().relativize(file) + " is cut off or corrupt")
                        .findFirst());
    }

    private Optional<String> shrunk(Note note) {
        Map<String, Map<String, Long>> now = segments();
        for (Map.Entry<String, Map<String, Long>> partition : note.segments().entrySet()) {
            Map<String, Long> sizes = now.getOrDefault(partition.getKey(), Map.of());
            for (Map.Entry<String, Long> segment : partition.getValue().entrySet()) {
                // Retention removes the oldest segments, and always leaves a newer one.
                boolean expired =
                        !sizes.isEmpty() && Collections.min(sizes.keySet()).compareTo(segment.getKey()) > 0;
                if (!expired && sizes.getOrDefault(segment.getKey(), 0L) < segment.getValue()) {
                    return Optional.of(partition.getKey() + "/" + segment.getKey() + " has lost records");
                }
            }
        }
        return Optional.empty();
    }

    /** Whether a file holds nothing but whole batches whose checksums are right. */
    private static boolean intact(Path file) {
        try {
            FileRecords records = FileRecords.open(file.toFile(), false);
            // Closing the records themselves would sync and trim the file.
            try (FileChannel channel = records.channel()) {
                long validBytes = 0;
                for (RecordBatch batch : records.batches()) {
                    batch.ensureValid();
                    validBytes += batch.sizeInBytes();
                }
                return validBytes == channel.size();
            }
        } catch (KafkaException corrupt) {
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Only those of our own topics: the broker's are compacted, and so may shrink. */
    private Map<String, Map<String, Long>> segments() {
        Map<String, Map<String, Long>> sizes = new HashMap<>();
        for (Path partition : Folders.list(folder.kafka())) {
            if (name(partition).matches("pgtremor\\.\\w+-\\d+")) {
                sizes.put(
                        name(partition),
                        Folders.list(partition).stream()
                                .filter(file -> name(file).endsWith(".log"))
                                .collect(Collectors.toMap(
                                        BrokerLog::name, file -> file.toFile().length())));
            }
        }
        return sizes;
    }

    private Path noteFile() {
        return folder.root().resolve("kafka-sizes.json");
    }

    private static String name(Path file) {
        return String.valueOf(file.getFileName());
    }
}
