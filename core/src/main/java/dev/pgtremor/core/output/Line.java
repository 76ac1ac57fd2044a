package dev.pgtremor.core.output;

import java.util.function.Consumer;

/** What one line of a tool's output means. */
public sealed interface Line {
    /** Chatter that is known, and says nothing new. */
    Line KNOWN = new Known();

    record Progress(ProgressLine line) implements Line {}

    /** One process's part of a progress line. */
    record ProcessProgress(int process, ProgressLine line) implements Line {}

    /** The first line that the tool prints of a run. */
    record Banner(String version) implements Line {}

    /**
     * A line of the header or the summary.
     *
     * @param opensSummary a second such line belongs to another run
     */
    record Fact(boolean opensSummary, Consumer<SummaryDraft> effect) implements Line {}

    /** The tool gave up on a client, or on the run. */
    record Abort() implements Line {}

    /** Begins like a line with figures, and does not go on like one. */
    record Torn(boolean progress) implements Line {}

    record Known() implements Line {}
}
