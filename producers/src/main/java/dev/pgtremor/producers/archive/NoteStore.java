package dev.pgtremor.producers.archive;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.results.Note;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The user's latest note on each run that ever had one: one small file a run, so that archives never change. */
public record NoteStore(Path folder) {
    /** Enough for a paragraph, and small enough for every list and record that carries it. */
    private static final int MOST_CHARACTERS = 1000;

    private static final String ENDING = ".json";

    /** Returns the text as it will be stored, with passwords hidden. Fails if it is too long. */
    public static String checked(String text) {
        String note = text.strip();
        int length = note.codePointCount(0, note.length());
        if (length > MOST_CHARACTERS) {
            throw Failure.badInput("a note may have " + Figures.count(MOST_CHARACTERS, "character")
                    + ", and this one has " + Figures.rounded(length));
        }
        return Secrets.NONE.hide(note);
    }

    /** Replaces the note of the run that begins with this event. An empty text removes it. */
    public Note record(Event start, String text, long nowMs) {
        return write(new Note(start.run(), nowMs, start.experiment(), start.variant(), start.timeMs(), checked(text)));
    }

    /** The same, for a run of which the result is at hand. */
    public Note record(RunResult run, String text, long nowMs) {
        return write(new Note(run.id(), nowMs, run.experiment(), run.variant(), run.startMs(), checked(text)));
    }

    /** All notes that can be read, also those that were removed: the pipeline has to hear of that too. */
    public List<Note> all() {
        return runs().stream()
                .sorted()
                .flatMap(run -> read(run, warning -> {}).stream())
                .toList();
    }

    Set<String> runs() {
        return Stream.of(requireNonNullElse(folder.toFile().list(), new String[0]))
                .filter(name -> name.endsWith(ENDING))
                .map(name -> name.substring(0, name.length() - ENDING.length()))
                .collect(Collectors.toSet());
    }

    /** A damaged note is a warning, since the run's figures can do without it. */
    Optional<Note> read(String run, Consumer<Warning> warnings) {
        try {
            return Optional.of(Codec.decode(Files.readAllBytes(file(run)), Note.class));
        } catch (NoSuchFileException none) {
            return Optional.empty();
        } catch (IOException | UnreadableException e) {
            warnings.accept(new Warning(
                    file(run).toString(),
                    null,
                    "this note cannot be read (" + Failure.reason(e) + "); 'pgtremor runs note' replaces it"));
            return Optional.empty();
        }
    }

    void remove(String run) throws IOException {
        Files.deleteIfExists(file(run));
    }

    private Note write(Note wanted) {
        // The later note must win even if the clock has been set back.
        long version = read(wanted.id(), warning -> {})
                .map(earlier -> Math.max(wanted.version(), earlier.version() + 1))
                .orElse(wanted.version());
        Note note =
                new Note(wanted.id(), version, wanted.experiment(), wanted.variant(), wanted.startMs(), wanted.text());
        try {
            PrivateFiles.replace(file(note.id()), Codec.encode(note));
            return note;
        } catch (IOException e) {
            throw Failure.badInput("cannot write " + file(note.id()) + " (" + Failure.reason(e) + ")", e);
        }
    }

    private Path file(String run) {
        return folder.resolve(run + ENDING);
    }
}
