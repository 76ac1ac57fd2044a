package dev.pgtremor.producers.inputs;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.output.OutputParser;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.runs.Numbering;
import dev.pgtremor.producers.archive.RunVisitor;
import dev.pgtremor.producers.text.Lines;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a tool's saved output into runs' events.
 *
 * <p>A run's id hashes its figures, its labels and its place in the file. So the same run has the same id, and its
 * findings too, however the file was saved or named.
 */
final class LogImport implements OutputParser.Listener {
    static final String ID_PREFIX = "log-";

    private final Lines lines;
    private final String source;
    private final ImportOptions options;
    private final RunVisitor visitor;
    private final Consumer<Warning> warnings;
    private final Spool spool = new Spool();
    private Digest figures = new Digest();
    private int runs;

    LogImport(Lines lines, String source, ImportOptions options, RunVisitor visitor, Consumer<Warning> warnings) {
        this.lines = lines;
        this.source = source;
        this.options = options;
        this.visitor = visitor;
        this.warnings = warnings;
    }

    /** Returns how many runs there were. */
    int read(Consumer<String> text) throws IOException {
        try (spool) {
            OutputParser parser = OutputParser.ofAnyRuns(this);
            for (String line = lines.next(); line != null; line = lines.next()) {
                text.accept(line);
                if (lines.unfinished()) {
                    parser.unfinishedLine(line);
                } else {
                    parser.line(line);
                }
            }
            parser.finish();
            return runs;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    @Override
    public void payload(Payload payload) {
        Payload kept = payload;
        if (payload instanceof ToolLine line) {
            // The log itself stays, so its chatter need not be copied.
            if (line.kind() == ToolLine.Kind.OTHER) {
                return;
            }
            String text = Secrets.NONE.hide(line.text());
            kept = new ToolLine(line.kind(), text);
            if (line.kind() == ToolLine.Kind.UNREADABLE) {
                warnings.accept(new Warning(
                        source, lines.number(), "this line is torn or garbled, and was passed over: " + text.strip()));
            }
        } else {
            figures.add(Codec.encode(payload));
        }
        try {
            spool.add(kept);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void runEnded(Summary summary, boolean recognised, @Nullable Long zeroMs, boolean last) {
        try (spool) {
            if (recognised) {
                String run = ID_PREFIX
                        + figures.add(Codec.encode(summary))
                                .add(Codec.encode(options.labels()))
                                .add(String.valueOf(runs++))
                                .hex();
                emit(
                        run,
                        summary,
                        requireNonNullElse(zeroMs, options.startMs() == 0 ? 0 : options.startMs() + runs - 1));
            }
            figures = new Digest();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void emit(String run, Summary summary, long startMs) throws IOException {
        Numbering numbering = new Numbering(run, options.labels()).startingAt(startMs);
        visitor.begin(numbering.next(
                startMs,
                Event.CLIENT,
                new RunStart(
                        summary.tool(),
                        options.labels(),
                        summary.parameters(),
                        List.of(),
                        options.pauseFloorMs(),
                        null,
                        RunStart.Origin.IMPORTED)));
        AtomicLong nowMs = new AtomicLong(startMs);
        Consumer<Payload> emit = payload -> {
            Event event = numbering.next(nowMs.get(), Event.CLIENT, payload);
            nowMs.set(event.timeMs());
            visitor.event(event);
        };
        spool.forEach(emit);
        emit.accept(summary);
        emit.accept(new RunEnd(null, false));
        visitor.end();
    }
}
