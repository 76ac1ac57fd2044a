package dev.pgtremor.infra;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.MemoryRecords;
import org.apache.kafka.common.record.SimpleRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BrokerLogTest {
    private static final byte[] BATCH = batch();

    private StackFolder folder;
    private Path older;
    private Path newer;

    @BeforeEach
    void leaveALogBehindAsAfterAKill(@TempDir Path root) throws IOException {
        folder = new StackFolder(root);
        Path partition = Files.createDirectories(folder.kafka().resolve("pgtremor.telemetry-0"));
        older = twoBatches(partition.resolve("00000000000000000000.log"));
        newer = twoBatches(partition.resolve("00000000000000000002.log"));
        new BrokerLog(folder, "boot-1").noteSizes();
    }

    @Test
    void aKillOrRetentionIsNoDamage() throws IOException {
        Files.delete(older);

        assertThat(setAside("boot-1")).isEmpty();
        assertThat(newer).exists();
    }

    @Test
    void aRebootLosesRecordsUnlessTheBrokerHadStopped() throws IOException {
        Path clean = Files.createFile(folder.kafka().resolve(".kafka_cleanshutdown"));
        assertThat(setAside("boot-2")).isEmpty();

        Files.delete(clean);

        assertThat(setAside("boot-3")).contains("the machine went down");
    }

    @Test
    void aCutBetweenTwoBatchesIsSeenAndTheFilesAreKept() throws IOException {
        Files.write(older, BATCH);

        assertThat(setAside("boot-1")).contains("00000000000000000000.log has lost records");
        assertThat(folder.kafka()).doesNotExist();
        assertThat(folder.damagedKafka().resolve(folder.kafka().relativize(newer)))
                .hasSize(2L * BATCH.length);
    }

    @Test
    void aMissingNewestSegmentIsSeen() throws IOException {
        Files.delete(newer);

        assertThat(setAside("boot-1")).contains("has lost records");
    }

    @Test
    void aTornBatchIsSeenInALogThatTheFirstReleaseLeft() throws IOException {
        Files.delete(folder.root().resolve("kafka-sizes.json"));
        assertThat(setAside("boot-2")).isEmpty();
        Files.delete(folder.root().resolve("kafka-sizes.json"));
        Files.write(newer, Arrays.copyOf(BATCH, BATCH.length - 1));

        assertThat(setAside("boot-2")).contains("cut off or corrupt");
    }

    @Test
    void aChangedByteIsSeen() throws IOException {
        byte[] bytes = Files.readAllBytes(older);
        bytes[bytes.length - 2]++;
        Files.write(older, bytes);

        assertThat(setAside("boot-1")).contains("cut off or corrupt");
    }

    private String setAside(String bootId) throws IOException {
        new BrokerLog(folder, bootId).setAsideIfDamaged();
        return folder.setAsideLog().orElse("");
    }

    private static Path twoBatches(Path file) throws IOException {
        return Files.write(Files.write(file, BATCH), BATCH, StandardOpenOption.APPEND);
    }

    private static byte[] batch() {
        return Utils.toArray(MemoryRecords.withRecords(Compression.NONE, new SimpleRecord(new byte[50]))
                .buffer());
    }
}
