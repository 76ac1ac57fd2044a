package dev.pgtremor.producers.serverlog;

import java.util.function.Consumer;

/** Gathers the lines of one of log_destination's forms into entries. An instance serves one file. */
interface LogForm {
    /** The most bytes of a line that are kept. Only a statement or a value is ever longer. */
    int LONGEST = 256 * 1024;

    /** Whether an entry of this form begins with the line. */
    boolean begins(String line);

    void line(String line, Reading reading, Consumer<Entry> entries);

    /** The file has stopped growing, so an entry that could have had more lines is complete. */
    default void flush(Consumer<Entry> entries) {}
}
