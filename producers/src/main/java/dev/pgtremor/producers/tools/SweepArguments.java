package dev.pgtremor.producers.tools;

import dev.pgtremor.core.events.Parameters;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The arguments that a sweep's plan gives to a tool, and the command lines that the sweep makes of them. */
public interface SweepArguments {
    /**
     * What these arguments set that a plan has its own key for, each with the word that sets it. The keys are
     * "duration", "init" and the dimensions of a grid, such as "clients".
     */
    Map<String, String> planKeys();

    /** Whether they name a host, port, user or database. */
    boolean namesConnection();

    /** These arguments with those for a point of the grid. Script files are looked for in the folder. */
    SweepArguments at(Parameters point, Path folder);

    int clients();

    List<Path> scriptFiles();

    /** The arguments of a run. With a folder for logs, the tool writes every transaction's latency there. */
    List<String> run(Duration duration, Parameters variables, @Nullable Path logs);

    /** Whether they take the value of a grid's own dimension as {@code :name}, as a script file may. */
    default boolean usesVariable(String name) {
        return false;
    }

    /** The arguments of each command that it takes to drop the tool's tables and make them anew. */
    List<List<String>> init(int scale, Parameters variables, List<String> options);
}
