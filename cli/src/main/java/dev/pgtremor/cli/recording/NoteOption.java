package dev.pgtremor.cli.recording;

import dev.pgtremor.cli.command.Home;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.producers.archive.NoteStore;
import dev.pgtremor.producers.publishing.Backlog;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The note that each run of a command gets. */
final class NoteOption {
    @Option(
            names = "--note",
            paramLabel = "TEXT",
            description = "A remark that is shown wherever the run is. 'pgtremor runs note' changes it later.")
    private @Nullable String text;

    boolean given() {
        return text != null;
    }

    /** Checks the text. The result stores it for the run with this first event, and only warns if it cannot. */
    Consumer<Event> read(Home home, Consumer<String> notes) {
        if (text == null) {
            return start -> {};
        }
        String checked = NoteStore.checked(text);
        return start -> {
            try {
                home.archives().notes().record(start, checked, System.currentTimeMillis());
            } catch (Failure e) {
                notes.accept("warning: " + e.getMessage());
            }
        };
    }

    /** The local stack finds the notes by itself. */
    void publish(Home home, Consumer<String> notes) {
        try {
            home.settings()
                    .remotePipeline()
                    .filter(kafka -> given())
                    .ifPresent(kafka -> Backlog.open(home.archives(), kafka).sendNotes());
        } catch (Failure | KafkaException e) {
            notes.accept(
                    "the note has not reached the pipeline (" + Failure.reason(e) + "); 'pgtremor publish' sends it");
        }
    }
}
