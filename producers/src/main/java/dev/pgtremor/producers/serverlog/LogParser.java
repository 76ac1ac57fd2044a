package dev.pgtremor.producers.serverlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns the bytes of one file into entries. The first entry decides the form, so no later text can pass for another. */
final class LogParser {
    /** The plain form comes last, since a message in one of the others can look like it. */
    private final List<LogForm> forms = List.of(new JsonForm(), new CsvForm(), new StderrForm());

    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final Consumer<Entry> entries;
    private @Nullable LogForm form;
    private long strangeLines;

    LogParser(Consumer<Entry> entries) {
        this.entries = entries;
    }

    void accept(byte[] bytes, int length, Reading reading) {
        int from = 0;
        for (int i = 0; i <= length; i++) {
            // A file that is truncated under a writer that does not append gets a hole of zeros.
            if (i == length || bytes[i] == '\n' || bytes[i] == 0) {
                if (i > from) {
                    line.write(bytes, from, Math.min(i - from, LogForm.LONGEST - line.size()));
                }
                from = i + 1;
                if (i < length && bytes[i] == '\n') {
                    endLine(reading);
                }
            }
        }
    }

    /** The file has stopped growing. Half a line still waits for its rest. */
    void flush() {
        if (form != null && line.size() == 0) {
            form.flush(entries);
        }
    }

    void finish(Reading reading) {
        if (line.size() > 0) {
            endLine(reading);
        }
        flush();
    }

    /** What comes next does not continue what came before. */
    void cut() {
        line.reset();
        flush();
    }

    /** How many lines there have been, if none of them began an entry. */
    long strangeLines() {
        return form == null ? strangeLines : 0;
    }

    private void endLine(Reading reading) {
        String raw = line.toString(UTF_8);
        line.reset();
        String text = raw.substring(raw.startsWith("\uFEFF") ? 1 : 0, raw.length() - (raw.endsWith("\r") ? 1 : 0));
        if (form == null) {
            form = forms.stream().filter(each -> each.begins(text)).findFirst().orElse(null);
        }
        if (form != null) {
            form.line(text, reading, entries);
        } else if (!text.isBlank()) {
            strangeLines++;
        }
    }
}
