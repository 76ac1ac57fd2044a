package dev.pgtremor.producers.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.runs.RunReport;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;

/**
 * Keeps the analysis of each finished archive, so that listing thousands of runs need not read their events.
 *
 * <p>An entry is used only if its checksum holds, this build of pgtremor wrote it, and the archive is the very file that it
 * was made from. It holds nothing else: no note, no exclusion, and nothing that depends on a setting. Any entry may be
 * deleted at any time, and a cache that cannot be read or written only costs time.
 *
 * <p>A file has three lines: the checksum of the rest with the build and the archive's stamp, the runs' heads, and the analysis.
 */
public final class ResultCache {
    private static final String ENDING = ".result";
    private static final int CHECKSUM_BYTES = 8;

    private final Path folder;
    private final Supplier<Optional<String>> build;
    private final Clock clock;

    /** All that reading one archive gives. It has several runs only if archives were joined. */
    public record Analysis(List<RunReport> reports, List<Warning> warnings) {
        public Analysis {
            reports = List.copyOf(reports);
            warnings = List.copyOf(warnings);
        }
    }

    /** Each part is decoded only when it is asked for. */
    public record Entry(Supplier<List<RunHead>> heads, Supplier<Analysis> analysis) {}

    private record Heads(List<RunHead> runs) {}

    ResultCache(Path folder, Supplier<Optional<String>> build, Clock clock) {
        this.folder = folder;
        this.build = build;
        this.clock = clock;
    }

    /** The entry of this archive as it is now. */
    public Optional<Entry> find(Path archive) {
        try (InputStream in =
                new FileInputStream(file(ArchiveStore.nameOf(archive)).toFile())) {
            byte[] stored = in.readAllBytes();
            return FileStamp.of(archive).flatMap(this::key).flatMap(key -> entryIn(stored, key));
        } catch (IOException none) {
            return Optional.empty();
        }
    }

    /** Has an archive analysed that no one is writing, and keeps what comes of it if it can. */
    public Optional<Entry> fill(Path archive, Supplier<Optional<Analysis>> analyse) {
        // The stamp comes first: if the archive changes while it is read, the entry fits no later look at it.
        Instant now = clock.instant();
        Optional<byte[]> key =
                FileStamp.of(archive).filter(stamp -> stamp.settledAt(now)).flatMap(this::key);
        return analyse.get().map(analysis -> {
            List<RunHead> heads = analysis.reports().stream()
                    .map(report -> RunHead.of(report.result()))
                    .toList();
            key.ifPresent(known -> write(archive, known, heads, analysis));
            return new Entry(() -> heads, () -> analysis);
        });
    }

    /** Removes the entries of archives that are gone. */
    public void keepOnly(List<Path> archives) {
        Set<String> wanted = archives.stream()
                .map(archive -> ArchiveStore.nameOf(archive) + ENDING)
                .collect(Collectors.toSet());
        for (String name : requireNonNullElse(folder.toFile().list(), new String[0])) {
            if (name.endsWith(ENDING) && !wanted.contains(name)) {
                remove(name.substring(0, name.length() - ENDING.length()));
            }
        }
    }

    void remove(String name) {
        try {
            Files.deleteIfExists(file(name));
        } catch (IOException readOnly) {
            // Without its archive, an entry is never used.
        }
    }

    private Optional<byte[]> key(FileStamp stamp) {
        return build.get().map(identity -> (" " + identity + " " + stamp.text() + "\n").getBytes(UTF_8));
    }

    private static Optional<Entry> entryIn(byte[] stored, byte[] key) {
        int headsAt = CHECKSUM_BYTES + key.length;
        if (stored.length <= headsAt
                || !Arrays.equals(stored, CHECKSUM_BYTES, headsAt, key, 0, key.length)
                || !Arrays.equals(stored, 0, CHECKSUM_BYTES, checksum(stored), 0, CHECKSUM_BYTES)) {
            return Optional.empty();
        }
        int lineBreak = headsAt;
        while (stored[lineBreak] != '\n') {
            lineBreak++;
        }
        int headsEnd = lineBreak;
        return Optional.of(new Entry(
                () -> decode(Arrays.copyOfRange(stored, headsAt, headsEnd), Heads.class)
                        .runs(),
                () -> decode(Arrays.copyOfRange(stored, headsEnd + 1, stored.length), Analysis.class)));
    }

    private void write(Path archive, byte[] key, List<RunHead> heads, Analysis analysis) {
        try {
            byte[] json = Codec.encode(analysis);
            if (!Codec.decode(json, Analysis.class).equals(analysis)) {
                return;
            }
            ByteArrayOutputStream content = new ByteArrayOutputStream();
            content.writeBytes(new byte[CHECKSUM_BYTES]);
            content.writeBytes(key);
            content.writeBytes(Codec.encode(new Heads(heads)));
            content.write('\n');
            content.writeBytes(json);
            byte[] stored = content.toByteArray();
            System.arraycopy(checksum(stored), 0, stored, 0, CHECKSUM_BYTES);
            PrivateFiles.replace(file(ArchiveStore.nameOf(archive)), stored);
        } catch (IOException | UnreadableException | IllegalArgumentException notKept) {
            // As in a read-only home, or on a full disk. The archive is analysed again the next time.
        }
    }

    private static byte[] checksum(byte[] stored) {
        CRC32C sum = new CRC32C();
        sum.update(stored, CHECKSUM_BYTES, stored.length - CHECKSUM_BYTES);
        return HexFormat.of().toHexDigits((int) sum.getValue()).getBytes(UTF_8);
    }

    private static <T> T decode(byte[] json, Class<T> type) {
        try {
            return Codec.decode(json, type);
        } catch (UnreadableException e) {
            throw new IllegalStateException("this build read the same cache entry before it wrote it", e);
        }
    }

    private Path file(String name) {
        return folder.resolve(name + ENDING);
    }
}
