package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.tables.Contents;
import java.util.ArrayList;
import java.util.List;

/** Notes where a file's runs stand, and keeps the text between them, up to the limit of a table. */
final class Outline {
    private final String source;
    private final TableText text;
    private final List<Contents.Span> runs = new ArrayList<>();
    private boolean whole = true;
    private int lines;

    /** The numbers of the first and the latest line of the run that is being read; 0 before it. */
    private int first;

    private int last;

    Outline(String source) {
        this.source = source;
        text = new TableText(source);
    }

    void add(String line) {
        whole = whole && text.add(line);
        lines += whole ? 1 : 0;
    }

    /** Says that the latest lines, from this number on, were a tool's. */
    void printed(long from) {
        first = first == 0 ? (int) from : first;
        last = lines;
    }

    /** Says that the tool's lines since the last run were none of a run. */
    void forget() {
        first = 0;
    }

    void endRun() {
        if (whole && first > 0) {
            runs.add(new Contents.Span(first, last));
        }
        first = 0;
    }

    /** A text that is over the limit has none. */
    Contents contents() {
        return whole ? Contents.of(source, text.lines(), runs) : Contents.of(source, List.of(), List.of());
    }
}
