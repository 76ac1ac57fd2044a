package dev.pgtremor.producers.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgtremor.core.output.Dialect;
import dev.pgtremor.core.output.Line;
import dev.pgtremor.core.output.OutputParser;
import dev.pgtremor.core.output.SavedLine;
import dev.pgtremor.core.output.ScriptLabels;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.output.SummaryDraft;
import dev.pgtremor.producers.BenchmarkTools;
import dev.pgtremor.producers.text.Lines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file of a benchmark's lines, each with its time, for its owner alone and with secrets hidden. Several processes may
 * append to it. Writing never fails: on a full disk, the lines that matter wait in memory until there is room.
 */
public final class Spool {
    /** At a progress line a second, this is more than a day. */
    private static final int MOST_WAITING_LINES = 100_000;

    /** Past this, as in a flood of debugging output, only lines with figures or errors are kept. */
    private static final long MOST_OTHER_BYTES = 64 << 20;

    /** A record is a line feed, the time, a space, the text, this mark and a flag. One that a full disk tore has no end. */
    private static final String MARK = "\0";

    private static final char WHOLE = '.';
    private static final char UNFINISHED = '?';

    /** {@code finished} says that the line had its line break. */
    record Entry(long timeMs, String text, boolean finished) {}

    private final Path file;
    private final Secrets secrets;
    private final List<Dialect> dialects = BenchmarkTools.dialects();
    private final Deque<byte[]> waiting = new ArrayDeque<>();
    private long otherBytes;

    /** The file must exist. Once it is deleted, nothing more is written. */
    public Spool(Path file, Secrets secrets) {
        this.file = file;
        this.secrets = secrets;
    }

    /** Keeps a line only if it has figures or labels. That is enough while {@code run} lives, and archives all lines itself. */
    public void addFigures(String line) {
        if (OutputParser.means(line) && (hasFigures(line) || ScriptLabels.isLabelLine(line))) {
            add(line, true);
        }
    }

    public synchronized void add(String line, boolean finished) {
        boolean matters = OutputParser.means(line);
        if (!line.isBlank()
                && waiting.size() < MOST_WAITING_LINES
                && (matters || (waiting.isEmpty() && otherBytes < MOST_OTHER_BYTES))) {
            otherBytes += matters ? 0 : line.length();
            // A password such as "1234" or "pgbench" must not spoil the figures, which reach the archive in any case.
            String text = (matters && hasFigures(line) ? Secrets.NONE : secrets)
                    .hide(line)
                    .replace(MARK, " ");
            waiting.add(("\n" + System.currentTimeMillis() + " " + text + MARK + (finished ? WHOLE : UNFINISHED))
                    .getBytes(UTF_8));
            flush();
        }
    }

    /** Writes the lines that wait, and returns whether none is left. */
    public synchronized boolean flush() {
        try {
            for (; !waiting.isEmpty(); waiting.remove()) {
                Files.write(file, waiting.element(), StandardOpenOption.APPEND);
            }
        } catch (IOException diskFull) {
            // They are tried again with the next line.
        }
        return waiting.isEmpty();
    }

    static void read(Path file, Consumer<Entry> action) throws IOException {
        Pattern record = Pattern.compile("(?s)(\\d{1,18}) (.*)" + MARK + "(.)");
        try (Lines lines = new Lines(Files.newInputStream(file))) {
            for (String line = lines.next(); line != null; line = lines.next()) {
                Matcher parts = record.matcher(line);
                if (parts.matches()) {
                    action.accept(new Entry(
                            Long.parseLong(parts.group(1)),
                            parts.group(2),
                            parts.group(3).charAt(0) == WHOLE));
                }
            }
        }
    }

    private boolean hasFigures(String line) {
        String text = SavedLine.undressed(line.substring(0, Math.min(line.length(), 2000)));
        try {
            return dialects.stream()
                    .map(dialect -> dialect.read(text, new SummaryDraft()))
                    .anyMatch(read -> read instanceof Line.Progress
                            || read instanceof Line.ProcessProgress
                            || read instanceof Line.Fact
                            || read instanceof Line.Banner);
        } catch (RuntimeException faultyDialect) {
            // The parser reports it.
            return false;
        }
    }
}
