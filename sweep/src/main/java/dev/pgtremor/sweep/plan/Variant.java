package dev.pgtremor.sweep.plan;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One thing under test.
 *
 * @param settings of the server where we start it, and otherwise of each session
 * @param client the tool, perhaps behind a wrapper; empty for the one that all variants share
 * @param arguments for the tool, beside those of the point
 * @param tool the benchmark's name, which is the same for all of a plan's variants
 */
public record Variant(
        String name,
        @Nullable String revision,
        Server server,
        Map<String, String> settings,
        List<String> client,
        List<String> arguments,
        Hooks hooks,
        String tool) {
    public static final String PGBENCH = "pgbench";
    public static final String SYSBENCH = "sysbench";

    public Variant {
        settings = Collections.unmodifiableSortedMap(new TreeMap<>(settings));
        client = List.copyOf(client);
        arguments = List.copyOf(arguments);
    }

    /** One that runs pgbench. */
    public Variant(
            String name,
            @Nullable String revision,
            Server server,
            Map<String, String> settings,
            List<String> client,
            List<String> arguments,
            Hooks hooks) {
        this(name, revision, server, settings, client, arguments, hooks, PGBENCH);
    }

    /** A journal is found by a hash of this text, so it stays as it was for pgbench. */
    @Override
    public String toString() {
        return "Variant[name=" + name + ", revision=" + revision + ", server=" + server + ", settings=" + settings
                + ", client=" + client + ", arguments=" + arguments + ", hooks=" + hooks
                + (tool.equals(PGBENCH) ? "" : ", tool=" + tool) + "]";
    }

    /** Where a variant runs. */
    public sealed interface Server {}

    /**
     * A server of the user's, which we neither start nor stop.
     *
     * @param variables libpq's, to be set over those of the environment
     * @param log its log file, if the plan names it
     */
    public record Existing(
            Map<String, String> variables, @Nullable Path log) implements Server {
        public Existing {
            variables = Collections.unmodifiableSortedMap(new TreeMap<>(variables));
        }
    }

    /**
     * An installation, of which we make a cluster and start and stop its server.
     *
     * @param folder null for the one that this machine has
     * @param dataParent where the cluster's folder is made
     */
    public record Installed(@Nullable Path folder, List<String> wrapper, Path dataParent) implements Server {
        public Installed {
            wrapper = List.copyOf(wrapper);
        }
    }
}
