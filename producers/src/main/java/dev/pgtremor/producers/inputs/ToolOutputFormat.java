package dev.pgtremor.producers.inputs;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.output.OutputParser;
import dev.pgtremor.core.output.SavedLine;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.producers.BenchmarkTools;
import dev.pgtremor.producers.formats.ImportTarget;
import dev.pgtremor.producers.formats.InputFormat;
import dev.pgtremor.producers.formats.LoggedRun;
import dev.pgtremor.producers.formats.RunPayloads;
import dev.pgtremor.producers.formats.SavedFile;
import dev.pgtremor.producers.text.Lines;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What benchmark tools print, saved among any other text. */
final class ToolOutputFormat implements InputFormat {
    @Override
    public boolean recognises(String head) {
        return true;
    }

    @Override
    public boolean read(List<SavedFile> files, ImportTarget target) throws IOException {
        Runs runs = new Runs(files.get(0).name(), target);
        files.get(0).readLines(target, runs::read);
        return runs.found;
    }

    /** A first look at a file's runs, which warns of nothing. Their payloads are gone but for their counts. */
    static List<LoggedRun> glanceAt(SavedFile file) throws IOException {
        List<LoggedRun> runs = new ArrayList<>();
        new ToolOutputFormat().read(List.of(file), new SilentTarget() {
            @Override
            public void run(LoggedRun run) {
                runs.add(run);
            }
        });
        return runs;
    }

    /** Collects the runs of one file. */
    private static final class Runs implements OutputParser.Listener {
        private final String source;
        private final ImportTarget target;
        private RunPayloads run = new RunPayloads();
        private long lineNumber;
        private boolean found;

        Runs(String source, ImportTarget target) {
            this.source = source;
            this.target = target;
        }

        void read(Lines lines) throws IOException {
            if (lines.peekText() == null) {
                throw Failure.badInput(
                        source + " is empty; expected the output of pgbench or sysbench, an archive, or a table");
            }
            LongStream.range(0, lines.number()).forEach(blank -> target.line(""));
            OutputParser parser = OutputParser.ofAnyRuns(BenchmarkTools.dialects(), this);
            try {
                for (String line = lines.next(); line != null; line = lines.next()) {
                    lineNumber = lines.number();
                    line = rejoin(line, lines);
                    if (lines.unfinished()) {
                        parser.unfinishedLine(line);
                    } else {
                        parser.line(line, lines.peek());
                    }
                }
                parser.finish();
            } finally {
                run.close();
            }
        }

        @Override
        public void payload(Payload payload) {
            if (!(payload instanceof ToolLine line)) {
                run.add(payload);
            } else if (line.kind() != ToolLine.Kind.OTHER) {
                // The user keeps the log itself, so its other lines need not be copied.
                String text = Secrets.NONE.hide(line.text());
                run.add(new ToolLine(line.kind(), text));
                if (line.kind() == ToolLine.Kind.UNREADABLE) {
                    target.doubt(new Warning(
                            source, lineNumber, "this line is torn or garbled, and was passed over: " + text.strip()));
                }
            }
        }

        @Override
        public void runEnded(Summary summary, boolean recognised, @Nullable Long zeroMs, boolean last) {
            try (RunPayloads ended = run) {
                run = new RunPayloads();
                if (recognised) {
                    found = true;
                    target.run(new LoggedRun(ended, summary, zeroMs, false));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void dialectFailed(String message) {
            target.warn(new Warning(source, lineNumber, message));
        }

        /** Returns the line with whatever a mail program moved from it into the next ones. */
        private String rejoin(String start, Lines lines) throws IOException {
            found |= target.line(start);
            String line = start;
            while (true) {
                String next = lines.peek();
                String joined = next == null ? null : SavedLine.rejoined(line, next);
                if (joined == null) {
                    return line;
                }
                found |= target.line(requireNonNull(lines.next()));
                line = joined;
            }
        }
    }
}
