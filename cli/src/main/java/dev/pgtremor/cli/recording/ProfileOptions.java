package dev.pgtremor.cli.recording;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Profile.CallGraph;
import dev.pgtremor.producers.profiling.Perf;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whether and how the server is profiled. */
public final class ProfileOptions {
    @Option(names = "--profile", description = "Profile the server's processes with perf. They must run on this host.")
    private boolean profile;

    @Option(
            names = "--call-graph",
            paramLabel = "flat|fp|dwarf",
            description =
                    "Profile, and find the callers in this way. Default: fp if the server has frame pointers, else flat.")
    private @Nullable String callGraph;

    public boolean wanted() {
        return profile || callGraph != null;
    }

    /** Null leaves it to the server's build. */
    public @Nullable CallGraph callGraph() {
        String word = callGraph;
        return word == null
                ? null
                : Stream.of(CallGraph.values())
                        .filter(way -> way.label().equals(word))
                        .findFirst()
                        .orElseThrow(() -> Failure.badInput(
                                "--call-graph is flat, fp or dwarf, and not '" + Figures.printable(word) + "'"));
    }

    /** Null if no profile is wanted. Fails with the remedy if perf cannot be used. */
    public @Nullable Perf perf(Consumer<String> notes) {
        return wanted() ? Perf.find(callGraph(), notes) : null;
    }
}
