package dev.pgtremor.producers.tools;

import dev.pgtremor.core.output.Dialect;
import dev.pgtremor.producers.formats.InputFormat;
import java.util.List;
import java.util.Optional;

/**
 * All that pgtremor knows of one benchmark tool. {@code BenchmarkTools} lists the members. Each part is optional, and a
 * part that throws is reported and left out while the others go on.
 */
public interface BenchmarkTool {
    /** Its name in a run's result and in a plan. */
    String name();

    /** Finds the tool in a command line. Without this, {@code run} still reads the command's output. */
    default Optional<? extends ToolCommand> commandIn(List<String> words) {
        return Optional.empty();
    }

    /** Reads what it prints: its progress lines, its summary and its errors. */
    default Optional<Dialect> dialect() {
        return Optional.empty();
    }

    /** The forms of the files that it writes. */
    default List<InputFormat> logFormats() {
        return List.of();
    }

    /** Reads the arguments that a sweep's plan gives it. Without this, a sweep cannot run the tool. */
    default Optional<SweepArguments> sweepArguments(List<String> words) {
        return Optional.empty();
    }
}
