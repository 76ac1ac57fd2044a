package dev.pgtremor.core.output;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.events.ToolLine;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the lines of benchmark tools into payloads, and tells where one run ends and the next begins.
 *
 * <p>It never throws on a line and keeps none. What it cannot read is handed on as a {@link ToolLine}.
 */
public final class OutputParser {
    /** Receives each run's payloads in order, then its summary. */
    public interface Listener {
        void payload(Payload payload);

        /**
         * Ends a run.
         *
         * @param recognised whether any of its lines was a benchmark's
         * @param zeroMs epoch time of its start, where its lines tell
         * @param last no further run follows
         */
        void runEnded(Summary summary, boolean recognised, @Nullable Long zeroMs, boolean last);

        /** Called once for a dialect that threw an exception. It is not asked again, and the other dialects go on. */
        default void dialectFailed(String message) {}

        /** Called after each label line, with all the labels that now hold. They belong to the runs that begin from here on. */
        default void labelled(ScriptLabels labels) {}

        /** Called for a label line with a mistake. The line is as it was printed, and may hold secrets. */
        default void badLabelLine(String line, String mistake) {}

        /** Called once for each run, at the first line that is surely a benchmark's, before that line's payloads. */
        default void runBegan() {}
    }

    private static final Pattern ELISION = Pattern.compile("\\.\\.\\.(?!\\w)|…|\\bsnip|omitted|truncated");

    /** Far beyond any line of figures with any prefix. Longer ones are not worth searching. */
    private static final int LONGEST_FIGURES = 2000;

    private final Listener listener;
    private final boolean oneRun;
    private final double periodS;
    private final ProcessProgressSum processes = new ProcessProgressSum();
    private List<Dialect> dialects;
    private SummaryDraft draft = new SummaryDraft();
    private ProgressClock clock = new ProgressClock();
    private boolean recognised;
    private ScriptLabels labels = ScriptLabels.NONE;

    /** Whether a label line has come since the run began. */
    private boolean labelledSince;

    /** Whether the line before was blank, or no tool's. */
    private boolean afterOtherText;

    private OutputParser(List<Dialect> dialects, Listener listener, boolean oneRun, double periodS) {
        this.dialects = dialects;
        this.listener = listener;
        this.oneRun = oneRun;
        this.periodS = periodS;
    }

    /** For a log or a pipe, which may hold several runs. */
    public static OutputParser ofAnyRuns(List<Dialect> dialects, Listener listener) {
        return new OutputParser(dialects, listener, false, 0);
    }

    /** For one process that reports at a known period. Its two streams may then arrive in any order. */
    public static OutputParser ofOneRun(List<Dialect> dialects, Listener listener, double periodS) {
        return new OutputParser(dialects, listener, true, periodS);
    }

    /** @deprecated It reads only pgbench and sysbench. Use {@link #ofAnyRuns(List, Listener)}. */
    @Deprecated
    @SuppressWarnings("InlineMeSuggester")
    public static OutputParser ofAnyRuns(Listener listener) {
        return ofAnyRuns(List.of(new PgbenchDialect(), new SysbenchDialect()), listener);
    }

    /** @deprecated It reads only pgbench and sysbench. Use {@link #ofOneRun(List, Listener, double)}. */
    @Deprecated
    @SuppressWarnings("InlineMeSuggester")
    public static OutputParser ofOneRun(Listener listener, double periodS) {
        return ofOneRun(List.of(new PgbenchDialect(), new SysbenchDialect()), listener, periodS);
    }

    /** Whether a line may bear on the analysis. Quick, and errs towards yes. */
    public static boolean means(String line) {
        return Stream.of("progress", "tps", "abort", ": ", " = ", "bench", "pgtremor:")
                        .anyMatch(line::contains)
                && !PgbenchDialect.debugging(line);
    }

    public void line(String raw) {
        read(raw, true, null);
    }

    /** Reads a line of a saved file, where the next one can show that this one's time is wrong. */
    public void line(String raw, @Nullable String next) {
        read(raw, true, next);
    }

    /** Reads a last line that lacks its line break. Its last number may be cut short, and would still parse. */
    public void unfinishedLine(String raw) {
        read(raw, false, null);
    }

    /** Whether a run has begun for certain. One line such as "duration: 5 s" may be prose. */
    public boolean withinRun() {
        return recognised;
    }

    public void finish() {
        processes.flush().ifPresent(this::takeSum);
        endRun(true);
    }

    private void read(String raw, boolean finished, @Nullable String next) {
        boolean apart = afterOtherText;
        afterOtherText = true;
        if (raw.isBlank()) {
            return;
        }
        if (!oneRun && ScriptLabels.isLabelLine(raw)) {
            labels = labels.after(raw, mistake -> listener.badLabelLine(raw, mistake));
            labelledSince = true;
            listener.labelled(labels);
        } else if (raw.length() <= LONGEST_FIGURES) {
            String text = SavedLine.undressed(raw);
            for (Dialect dialect : dialects) {
                Line line = readSafely(dialect, text, draft);
                if (line != null) {
                    afterOtherText = false;
                    if (!oneRun && beginsAnotherExcerpt(line, dialect, apart)) {
                        endRun(false);
                    }
                    boolean cut = !finished && line instanceof Line.Progress && endsInsideANumber(text);
                    boolean stray = line instanceof Line.Progress progress
                            && clock.isStray(progress.line(), () -> progressIn(next, dialect));
                    take(cut || stray ? new Line.Torn(true) : line, dialect, raw);
                    // Another thread's error can land at the end of a progress line.
                    if (line instanceof Line.Progress && text.contains(" aborted")) {
                        take(new Line.Abort(), dialect, raw);
                    }
                    return;
                }
            }
            if (ELISION.matcher(text).find()) {
                clock.markGap();
            }
        }
        listener.payload(new ToolLine(ToolLine.Kind.OTHER, raw));
    }

    private @Nullable ProgressLine progressIn(@Nullable String raw, Dialect dialect) {
        return raw != null
                        && raw.length() <= LONGEST_FIGURES
                        && readSafely(dialect, SavedLine.undressed(raw), new SummaryDraft())
                                instanceof Line.Progress progress
                ? progress.line()
                : null;
    }

    private @Nullable Line readSafely(Dialect dialect, String text, SummaryDraft soFar) {
        try {
            Line line = dialect.read(text, soFar);
            if (line instanceof Line.Fact fact) {
                // A fact is applied later. Trying it here keeps a faulty one from spoiling the run.
                fact.effect().accept(new SummaryDraft());
            }
            return line;
        } catch (RuntimeException e) {
            dialects = dialects.stream().filter(other -> !other.equals(dialect)).toList();
            listener.dialectFailed(
                    "the reader of " + dialect.tool() + "'s output failed, and is switched off: " + Failure.reason(e));
            return null;
        }
    }

    /** pgbench prints three decimals and sysbench two. */
    private static boolean endsInsideANumber(String text) {
        return text.matches(".*(stddev \\d+(\\.\\d{0,2})?|%\\): \\d+(\\.\\d?)?)");
    }

    private void take(Line line, Dialect dialect, String raw) {
        if (line instanceof Line.Known) {
            return;
        }
        if (line instanceof Line.ProcessProgress part) {
            processes.add(part.process(), part.line()).ifPresent(this::takeSum);
            return;
        }
        if (line instanceof Line.Fact || line instanceof Line.Banner) {
            processes.flush().ifPresent(this::takeSum);
        }
        if (line instanceof Line.Torn torn) {
            if (torn.progress()) {
                clock.markGap();
            }
            listener.payload(new ToolLine(ToolLine.Kind.UNREADABLE, raw));
            return;
        }
        if (!oneRun && recognised && (beginsALabelledRun(line) || beginsAnotherRun(line))) {
            endRun(false);
        }
        // One stray line such as "duration: 5 s" does not make a file a benchmark's output.
        if (!(line instanceof Line.Fact)) {
            recognise();
        }
        if (line instanceof Line.Progress progress) {
            draft.tool = dialect.tool();
            if (clock.empty()) {
                clock.period(requireNonNullElse(draft.periodS, periodS));
            }
            clock.add(progress.line()).forEach(listener::payload);
            Integer threads = progress.line().figures().threads();
            if (threads != null) {
                draft.parameters.putIfAbsent("clients", threads.toString());
            }
        } else if (line instanceof Line.Banner banner) {
            draft.tool = dialect.tool();
            draft.toolVersion = banner.version();
        } else if (line instanceof Line.Fact fact) {
            takeFact(fact, dialect);
        } else {
            draft.tool = dialect.tool();
            listener.payload(new ToolLine(ToolLine.Kind.ERROR, raw));
        }
    }

    private void takeSum(ProgressLine sum) {
        take(new Line.Progress(sum), new PgbenchDialect(), "");
    }

    private void takeFact(Line.Fact fact, Dialect dialect) {
        fact.effect().accept(draft);
        draft.opened |= fact.opensSummary();
        if (fact.opensSummary() || (draft.tool == null && draft.tps != null)) {
            draft.tool = dialect.tool();
            recognise();
        }
    }

    private void recognise() {
        if (!recognised) {
            recognised = true;
            labelledSince = false;
            listener.runBegan();
        }
    }

    /** A run that failed at its start has no figures that would set it apart from the next. A label line between them does. */
    private boolean beginsALabelledRun(Line line) {
        boolean noFigures = clock.empty() && !draft.opened;
        return labelledSince
                && (line instanceof Line.Banner
                        || (noFigures && line instanceof Line.Progress)
                        || (noFigures && draft.toolVersion == null));
    }

    private boolean beginsAnotherRun(Line line) {
        if (line instanceof Line.Progress progress) {
            // Where two streams were merged, a run's last progress lines can come within its summary, or after it.
            if (draft.tps == null && (!draft.opened || clock.empty())) {
                return !clock.continuedBy(progress.line());
            }
            // The next run's first epoch time looks like one more of this run, so only a duration can tell.
            double unknownS = progress.line().epoch() && draft.tps != null ? 0 : Double.POSITIVE_INFINITY;
            return !clock.endsWith(progress.line(), requireNonNullElse(draft.durationS, unknownS));
        }
        if (line instanceof Line.Fact fact) {
            // A second figure for tps is another run's, even when only those lines were kept.
            SummaryDraft alone = new SummaryDraft();
            fact.effect().accept(alone);
            return (fact.opensSummary() && draft.opened)
                    || (draft.tps != null && (alone.tps != null || alone.tpsWithConnecting != null));
        }
        // And there, the banner can come after the progress lines, when standard output was buffered.
        return line instanceof Line.Banner && (draft.opened || draft.tps != null || draft.toolVersion != null);
    }

    /** Where a summary ends with its tps, a further figure is the next run's, even if that run's header was cut. */
    private boolean beginsAnotherExcerpt(Line line, Dialect dialect, boolean apart) {
        if (!(line instanceof Line.Fact fact) || !dialect.endsWithTps() || !recognised || draft.tps == null) {
            return false;
        }
        SummaryDraft alone = new SummaryDraft();
        fact.effect().accept(alone);
        return !alone.inDetails
                && (apart
                        || (alone.latencyMs != null && draft.latencyMs != null)
                        || (alone.transactions != null && draft.transactions != null)
                        || alone.parameters.keySet().stream().anyMatch(draft.parameters::containsKey));
    }

    private void endRun(boolean last) {
        clock.flush().forEach(listener::payload);
        listener.runEnded(draft.build(), recognised, clock.zeroMs(), last);
        draft = new SummaryDraft();
        clock = new ProgressClock();
        recognised = false;
    }
}
