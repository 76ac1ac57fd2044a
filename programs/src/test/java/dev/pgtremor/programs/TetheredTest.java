package dev.pgtremor.programs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TetheredTest {
    @TempDir
    Path folder;

    @Test
    void closingStopsTheServerAndRemovesItsScratchFolder() throws IOException {
        Path scratch = Files.createDirectory(folder.resolve("a 'scratch' folder"));
        Path log = folder.resolve("log");
        Tethered server =
                Tethered.start(new ProcessBuilder("sh", "-c", "echo $$; exec sleep 600"), "TERM", log, scratch);
        await().until(() -> Files.readString(log).endsWith("\n"));
        ProcessHandle process =
                ProcessHandle.of(Long.parseLong(Files.readString(log).strip())).orElseThrow();

        server.close();

        assertThat(process.isAlive()).isFalse();
        assertThat(scratch).doesNotExist();
    }

    @Test
    void aServerThatEndsByItselfIsNoticed() {
        Tethered server =
                Tethered.start(new ProcessBuilder("sh", "-c", "echo last words"), "TERM", folder.resolve("log"), null);

        await().until(() -> !server.alive());
        assertThat(Programs.endOf(folder.resolve("log"))).isEqualTo("last words");
    }
}
