package dev.pgtremor.producers.archive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgtremor.core.Recordings;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.results.Note;
import dev.pgtremor.core.results.Warning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NoteStoreTest {
    private static final Event START =
            Recordings.events("one", Labels.NONE, List.of()).get(0);

    private final ArchiveStore store;
    private final List<Warning> warnings = new ArrayList<>();

    NoteStoreTest(@TempDir Path home) {
        store = new ArchiveStore(home);
    }

    @Test
    void theLaterNoteWinsAlthoughTheClockWasSetBack() {
        Note first = store.notes().record(START, "first", 2000);
        Note second = store.notes().record(START, "second", 1000);

        assertThat(second.version()).isGreaterThan(first.version());
        assertThat(note()).isEqualTo("second");
    }

    @Test
    void aRemovedNoteIsNotShownButIsStillThereToBePublished() {
        store.notes().record(START, "first", 1);
        store.notes().record(START, " ", 2);

        assertThat(note()).isNull();
        assertThat(store.notes().all()).extracting(Note::text).containsExactly("");
    }

    @Test
    void aNotePastTheLimitIsRefusedAndTheEarlierOneStays() {
        store.notes().record(START, "🐘".repeat(1000), 1);

        assertThatThrownBy(() -> store.notes().record(START, "x".repeat(1001), 2))
                .hasMessage("a note may have 1,000 characters, and this one has 1,001");
        assertThat(note()).isEqualTo("🐘".repeat(1000));
    }

    @Test
    void aDamagedNoteIsAWarningAndCanBeReplaced() throws IOException {
        store.notes().record(START, "first", 1);
        Files.writeString(store.notes().folder().resolve("one.json"), "");

        assertThat(note()).isNull();
        assertThat(warnings).singleElement().asString().contains("one.json", "cannot be read");
        store.notes().record(START, "second", 2);
        assertThat(note()).isEqualTo("second");
    }

    private String note() {
        return store.annotations(warnings::add).note("one");
    }
}
