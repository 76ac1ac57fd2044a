package dev.pgtremor.producers.inputs;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Warning;
import dev.pgtremor.core.tables.Contents;
import dev.pgtremor.producers.archive.RunVisitor;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Takes what {@link ImportLoop} reads. Analysing and replaying differ only in their listener. */
public interface ImportListener {
    /** The labels and the start time for the runs of the next input. */
    ImportOptions options();

    /** For each of these inputs that need not be read, returns what to do in its turn instead. */
    default Map<Input, Runnable> shortcuts(List<Input> inputs) {
        return Map.of();
    }

    /** Returns the visitor for the runs that this input holds as events. */
    RunVisitor visitor(Input input);

    /** Takes runs that are only the rows of a table, or bare numbers. */
    void rows(Input input, List<RunResult> rows);

    /** Is offered the tables and blocks of a file that the user named, after its runs. Finding them takes time. */
    default void contents(Input input, Supplier<Contents> contents) {}

    /** Is shown each line of a text file, and returns whether it had a use for it, as for a count of locks. */
    default boolean line(String text) {
        return false;
    }

    void warn(Warning warning);

    /** Takes the reason why an input that the user named could not be read. */
    void fail(Failure failure);
}
