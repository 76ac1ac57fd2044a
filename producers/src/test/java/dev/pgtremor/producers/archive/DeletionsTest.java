package dev.pgtremor.producers.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.transport.Order;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.io.function.IOBiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeletionsTest {
    private static final List<Event> RUN = Recordings.events("one", Labels.NONE, List.of());

    private final Path folder;
    private final ArchiveStore store;
    private final Path archive;

    DeletionsTest(@TempDir Path home) throws IOException {
        folder = home.resolve("deletions");
        store = new ArchiveStore(home);
        archive = Files.write(Files.createDirectories(store.folder()).resolve("one.jsonl"), Codec.encode(RUN.get(0)));
    }

    @Test
    void onAFullDiskTheArchiveMakesRoomForTheNoteToThePipeline() {
        delete((note, order) -> {
            if (Files.exists(archive)) {
                throw new IOException("No space left on device");
            }
            PrivateFiles.replace(note, order);
        });

        assertThat(archive).doesNotExist();
        assertThat(store.deletions().untold()).extracting(Order::subject).containsExactly("one");
    }

    @Test
    void aDiskThatStaysFullIsReportedWithWhatWasDone() {
        assertThatThrownBy(() -> delete((note, order) -> {
                    throw new IOException("Disk quota exceeded");
                }))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("is deleted, but a pipeline that has the run keeps it");
        assertThat(archive).doesNotExist();
    }

    @Test
    void anyOtherFailureToWriteTheNoteLeavesTheRunWhole() throws IOException {
        Files.createFile(folder);

        assertThatThrownBy(() -> store.deletions().delete(RUN.get(0))).hasMessageContaining("cannot delete run one");
        assertThat(archive).exists();
    }

    @Test
    void ifOneOfSeveralRunsIsStillGoingNoneIsDeleted() {
        Event live = Recordings.events("two", Labels.NONE, List.of()).get(0);
        try (ArchiveWriter writer = store.create("two", warning -> {})) {
            writer.append(live);

            assertThatThrownBy(() -> store.deletions().deleteAll(List.of(RUN.get(0), live), run -> {}))
                    .hasMessage("run two is still going; stop it first");
        }

        assertThat(archive).exists();
        assertThat(store.deletions().untold()).isEmpty();
    }

    private void delete(IOBiConsumer<Path, byte[]> writer) {
        new Deletions(store, folder, writer).delete(RUN.get(0));
    }
}
