package dev.pgtremor.producers.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.producers.text.Lines;
import dev.pgtremor.producers.text.SavedText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Reads an archive's events. A damaged line is a warning, and reading goes on. */
public final class ArchiveReader {
    private ArchiveReader() {}

    /** Whether a file whose first line is this is meant to be an archive. */
    public static boolean begins(String line) {
        return line.stripLeading().startsWith("{") && line.contains("\"v\"");
    }

    /** The first event of the archive in this file. */
    public static Event startOf(Path file) {
        try (Lines lines = new Lines(SavedText.open(file))) {
            return start(lines, file.toString());
        } catch (IOException e) {
            throw Failure.badInput("cannot read " + file + " (" + Failure.reason(e) + ")", e);
        }
    }

    /** Hands on every event of the archive in this file that can be read. */
    public static void forEach(Path file, Consumer<Event> action) {
        try (Lines lines = new Lines(SavedText.open(file))) {
            read(lines, file.toString(), RunVisitor.ofEach(action), warning -> {});
        } catch (IOException e) {
            throw Failure.badInput("cannot read " + file + " (" + Failure.reason(e) + ")", e);
        }
    }

    /** Looks at the first event without taking its line. */
    public static Event start(Lines lines, String source) throws IOException {
        String line = lines.peekText();
        try {
            Event first = line == null ? null : Codec.decode(line.getBytes(UTF_8), Event.class);
            if (first == null || !(first.data() instanceof RunStart)) {
                throw Failure.badInput(
                        source + ":1: an archive begins with a run's start event, and this one does not");
            }
            return first;
        } catch (UnreadableException e) {
            throw Failure.badInput(source + ":1: cannot be read as an archive: " + e.reason(), e);
        }
    }

    /** Hands on the events. Archives that were joined into one file come out as several runs. */
    public static void read(Lines lines, String source, RunVisitor visitor, Consumer<Warning> warnings)
            throws IOException {
        String run = start(lines, source).run();
        boolean begun = false;
        for (byte[] json = lines.nextTextEncoded(); json != null; json = lines.nextTextEncoded()) {
            try {
                Event event = Codec.decode(json, Event.class);
                if (event.data() instanceof RunStart) {
                    if (begun) {
                        visitor.end();
                    }
                    begun = true;
                    run = event.run();
                    visitor.begin(event);
                } else if (event.run().equals(run)) {
                    visitor.event(event, json);
                } else {
                    warnings.accept(
                            new Warning(source, lines.number(), "this event belongs to another run, " + event.run()));
                }
            } catch (UnreadableException e) {
                warnings.accept(new Warning(
                        source,
                        lines.number(),
                        lines.unfinished()
                                ? "the archive is cut off in this line"
                                : "this event cannot be read: " + e.reason()));
            }
        }
        visitor.end();
    }
}
