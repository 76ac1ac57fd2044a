package dev.pgtremor.producers.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveWriterTest {
    @TempDir
    Path home;

    private final List<Event> events = Recordings.faultEvents("select-faults");
    private final String expected = events.stream()
            .map(event -> new String(Codec.encode(event), UTF_8) + "\n")
            .collect(joining());
    private final List<String> warnings = new ArrayList<>();

    @Test
    void aFollowerGetsEveryEventAndEndsWithTheArchive() throws Exception {
        ArchiveStore store = new ArchiveStore(home);
        ArchiveWriter archive = store.create("run", warnings::add);
        FutureTask<byte[]> followed = new FutureTask<>(archive.follow()::readAllBytes);
        new Thread(followed).start();
        events.forEach(archive::append);
        assertThat(store.beingWritten(archive.file())).isTrue();
        archive.close();

        assertThat(new String(followed.get(), UTF_8)).isEqualTo(expected);
        assertThat(archive.file()).hasContent(expected);
        assertThat(store.beingWritten(archive.file())).isFalse();
    }

    @Test
    void whileTheDiskIsFullEventsAreStillFollowedAndLaterWritten() throws IOException {
        Path file = home.resolve("run.jsonl");
        AtomicLong room = new AtomicLong(1000);
        OutputStream disk = new FileOutputStream(file.toFile()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                int fitting = (int) Math.min(length, room.get());
                super.write(bytes, offset, fitting);
                room.addAndGet(-fitting);
                if (fitting < length) {
                    throw new IOException("No space left on device");
                }
            }
        };
        try (ArchiveWriter archive = new ArchiveWriter(file, disk, warnings::add, () -> {})) {
            events.subList(0, events.size() - 1).forEach(archive::append);
            assertThat(new String(archive.follow().readNBytes(5000), UTF_8)).isEqualTo(expected.substring(0, 5000));
            room.set(Long.MAX_VALUE);
            archive.append(events.get(events.size() - 1));
        }

        assertThat(file).hasContent(expected);
        assertThat(warnings).singleElement().asString().contains("No space left");
    }
}
