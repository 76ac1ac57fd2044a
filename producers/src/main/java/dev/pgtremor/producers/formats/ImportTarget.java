package dev.pgtremor.producers.formats;

import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.Contents;
import dev.pgtremor.core.tables.TableOptions;
import dev.pgtremor.producers.archive.RunVisitor;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;

/** Takes what an {@link InputFormat} finds. */
public interface ImportTarget {
    /** Takes a run from a tool's output or log, gives it an id, and closes its payloads. */
    void run(LoggedRun run) throws IOException;

    /** Takes runs that are events already, and have their ids. */
    RunVisitor events();

    /** Takes runs that are only the rows of a table, or bare numbers. */
    void rows(List<RunResult> rows);

    /** Is offered the tables and blocks of a file that the user named, after its runs. Finding them takes time. */
    default void contents(Supplier<Contents> contents) {}

    /** What the user said about how to read a table. */
    TableOptions tableOptions();

    /** Is shown each line of a text file, and returns whether it had a use for it, as for a count of locks. */
    boolean line(String text);

    /** Reports a doubtful line. Only the first few of a file are shown, and the rest are counted. */
    void doubt(Warning warning);

    /** Reports something about a file as a whole. */
    void warn(Warning warning);
}
