package dev.pgtremor.producers.inputs;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.events.ToolLine;
import dev.pgtremor.core.output.OutputParser;
import dev.pgtremor.core.output.SavedLine;
import dev.pgtremor.core.output.ScriptLabels;
import dev.pgtremor.core.output.Secrets;
import dev.pgtremor.core.output.StatementLine;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.Contents;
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
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What benchmark tools print, saved among any other text. */
final class ToolOutputFormat implements InputFormat {
    /** Outside a run, such a line is not torn: it is how a mail quotes a figure. */
    private static final Pattern BARE_TPS = Pattern.compile("[\\s>]*tps = [\\d.]+\\s*");

    @Override
    public boolean recognises(String head) {
        return true;
    }

    @Override
    public boolean read(List<SavedFile> files, ImportTarget target) throws IOException {
        SavedFile file = files.get(0);
        if (file.named() && target.tableOptions().table() != null) {
            return false;
        }
        Runs runs = new Runs(file.name(), target);
        file.readLines(target, runs::read);
        // Where a script has labelled its runs, its label lines are not to be taken for captions as well.
        if (runs.found && file.named() && !runs.labelled) {
            target.contents(runs.outline::contents);
        }
        return runs.found;
    }

    /** The tables and blocks of a text that may hold runs too. */
    static Contents contentsOf(String source, List<String> text) {
        Runs runs = new Runs(source, new SilentTarget() {
            @Override
            public void run(LoggedRun run) {}
        });
        try (Lines lines = Lines.strict(TableText.streamOf(text))) {
            runs.read(lines);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return runs.outline.contents();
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
        private final Outline outline;
        private RunPayloads run = new RunPayloads();
        private long lineNumber;
        private boolean found;
        private boolean otherText;
        private boolean withinStatements;
        private boolean withinRun;
        private boolean labelled;
        private ScriptLabels latestLabels = ScriptLabels.NONE;
        private ScriptLabels labelsOfRun = ScriptLabels.NONE;

        Runs(String source, ImportTarget target) {
            this.source = source;
            this.target = target;
            outline = new Outline(source);
        }

        void read(Lines lines) throws IOException {
            if (lines.peekText() == null) {
                throw Failure.badInput(
                        source + " is empty; expected the output of pgbench or sysbench, an archive, or a table");
            }
            LongStream.range(0, lines.number()).forEach(blank -> show(""));
            OutputParser parser = OutputParser.ofAnyRuns(BenchmarkTools.dialects(), this);
            try {
                for (String line = lines.next(); line != null; line = lines.next()) {
                    lineNumber = lines.number();
                    line = rejoin(line, lines);
                    otherText = false;
                    withinRun = parser.withinRun();
                    if (lines.unfinished()) {
                        parser.unfinishedLine(line);
                    } else {
                        parser.line(line, lines.peek());
                    }
                    if (!otherText && !line.isBlank()) {
                        outline.printed(lineNumber);
                    } else if (otherText && !withinRun) {
                        outline.forget();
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
            } else if (line.kind() == ToolLine.Kind.OTHER
                    || (!withinRun && BARE_TPS.matcher(line.text()).matches())) {
                otherText = true;
                keepIfStatement(line.text());
            } else {
                // The user keeps the log itself, so its other lines need not be copied.
                String text = Secrets.NONE.hide(line.text());
                run.add(new ToolLine(line.kind(), text));
                if (line.kind() == ToolLine.Kind.UNREADABLE) {
                    target.doubt(new Warning(
                            source, lineNumber, "this line is torn or garbled, and was passed over: " + text.strip()));
                }
            }
        }

        /** The latencies of {@code pgbench -r} are results. An empty line stands for what parts two scripts' lists. */
        private void keepIfStatement(String text) {
            boolean statement = StatementLine.in(text, withinStatements).isPresent();
            if (statement || withinStatements) {
                run.add(new ToolLine(ToolLine.Kind.OTHER, statement ? Secrets.NONE.hide(text) : ""));
            }
            withinStatements = statement;
        }

        @Override
        public void runEnded(Summary summary, boolean recognised, @Nullable Long zeroMs, boolean last) {
            try (RunPayloads ended = run) {
                run = new RunPayloads();
                withinStatements = false;
                if (recognised) {
                    found = true;
                    outline.endRun();
                    target.run(new LoggedRun(ended, summary, zeroMs, false, 0, labelsOfRun));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void labelled(ScriptLabels labels) {
            latestLabels = labels;
        }

        @Override
        public void badLabelLine(String line, String mistake) {
            target.doubt(new Warning(source, lineNumber, ScriptLabels.warning(line, mistake, Secrets.NONE)));
        }

        @Override
        public void runBegan() {
            labelsOfRun = latestLabels;
            labelled |= !labelsOfRun.equals(ScriptLabels.NONE);
        }

        @Override
        public void dialectFailed(String message) {
            target.warn(new Warning(source, lineNumber, message));
        }

        private void show(String line) {
            found |= target.line(line);
            outline.add(line);
        }

        /** Returns the line with whatever a mail program moved from it into the next ones. */
        private String rejoin(String start, Lines lines) throws IOException {
            show(start);
            String line = start;
            while (true) {
                String next = lines.peek();
                String joined = next == null ? null : SavedLine.rejoined(line, next);
                if (joined == null) {
                    return line;
                }
                show(requireNonNull(lines.next()));
                line = joined;
            }
        }
    }
}
