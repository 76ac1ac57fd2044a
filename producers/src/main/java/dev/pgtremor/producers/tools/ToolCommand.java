package dev.pgtremor.producers.tools;

import dev.pgtremor.core.events.Parameters;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A command line with a benchmark tool that we know in it. */
public interface ToolCommand {
    String tool();

    Invocation invocation();

    /** False for making the tables, and for printing help or a script. */
    boolean isBenchmark();

    /** The command to run, which asks for progress lines if the user did not. */
    List<String> words();

    /** How the lines on standard output begin that the user did not ask for; empty if there are none. */
    String unaskedOut();

    /** The same for standard error. */
    String unaskedErr();

    double periodS();

    Parameters parameters();

    /** libpq's keywords for what the arguments say; nothing if the tool does not use PostgreSQL. */
    Optional<Map<String, String>> database();

    /** Follows the logs that the command will write, if it writes any where we can see them. */
    default Optional<? extends LiveLog> logs(Supplier<Stream<ProcessHandle>> processes, Consumer<String> warnings) {
        return Optional.empty();
    }
}
