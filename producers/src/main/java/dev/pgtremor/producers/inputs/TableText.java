package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.formats.SavedFile;
import dev.pgtremor.producers.text.Lines;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The lines of a file that may be a table, up to a limit. */
public final class TableText {
    /** Some 100,000 rows, which is months of benchmarking. */
    private static final long MOST_CHARACTERS = 8_000_000;

    private final String source;
    private final List<String> lines = new ArrayList<>();
    private long characters;

    public TableText(String source) {
        this.source = source;
    }

    static List<String> linesOf(SavedFile file) throws IOException {
        TableText text = new TableText(file.name());
        try (Lines lines = Lines.strict(file.open())) {
            for (String line = lines.next(); line != null && text.add(line); ) {
                line = lines.next();
            }
        }
        return text.lines();
    }

    static InputStream streamOf(List<String> lines) {
        return new ByteArrayInputStream((String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8));
    }

    /** Returns whether it is still within the limit. */
    public boolean add(String line) {
        characters += line.length() + 20;
        if (characters <= MOST_CHARACTERS) {
            lines.add(line);
        } else {
            lines.clear();
        }
        return characters <= MOST_CHARACTERS;
    }

    public List<String> lines() {
        if (characters > MOST_CHARACTERS) {
            throw Failure.badInput(
                    source + " holds no benchmark output, and at over 8 MB it is too large to be read as a table");
        }
        return lines;
    }
}
