package dev.pgtremor.cli.sweeps;

import dev.pgtremor.cli.recording.ProfileOptions;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.planfile.Versus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "versus",
        description =
                "Compares two builds or settings as a pair: both servers are up, and take short turns on the same CPU. It makes its own clusters, and stops when the verdict is settled. Exits with 3 on a regression. If it is interrupted, the same command resumes it.",
        footer = {
            "",
            "A SIDE is an installation's folder, settings as NAME=VALUE, or both, joined by commas:",
            "  pgtremor versus --baseline ~/pg/master --candidate ~/pg/patched \\",
            "      -- pgbench -S -M prepared -c 4",
            "  pgtremor versus --candidate wal_compression=lz4 -- pgbench -N -c 4"
        })
public final class VersusCommand extends StudyCommand {
    @Option(names = "--baseline", paramLabel = "SIDE", description = "Default: this machine's PostgreSQL, as it comes.")
    private String baseline = "";

    @Option(
            names = "--candidate",
            paramLabel = "SIDE",
            required = true,
            description = "Without a folder, it has the baseline's installation.")
    private String candidate = "";

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A setting of both servers. May be repeated.")
    private List<String> settings = new ArrayList<>();

    @Option(names = "--scale", paramLabel = "N[,N...]", description = "Of pgbench's tables. Default: its -s, or 1.")
    private @Nullable String scale;

    @Option(names = "--idle-connections", paramLabel = "N[,N...]", description = "So many stand beside each run.")
    private @Nullable String idleConnections;

    @Option(names = "--budget", paramLabel = "TIME", description = "The longest that it may take. Default: 3m.")
    private @Nullable String budget;

    @Option(names = "--repeats", paramLabel = "N", description = "So many blocks, whatever the verdict.")
    private @Nullable String repeats;

    @Option(names = "--duration", paramLabel = "TIME", description = "Each side's time in a block. Default: 2s.")
    private @Nullable String duration;

    @Option(names = "--warmup", paramLabel = "TIME", description = "Each side's time before that. Default: 500ms.")
    private @Nullable String warmup;

    @Option(names = "--cpus", paramLabel = "LIST", description = "Their numbers, such as 2-3,6. Default: one CPU.")
    private @Nullable String cpus;

    @Option(names = "--turn", paramLabel = "TIME", description = "The shortest turn. Default: 20ms.")
    private @Nullable String turn;

    @Option(names = "--metric", paramLabel = "tps|latency|p99|cpu", description = "As for compare.")
    private @Nullable String metric;

    @Option(names = "--experiment", paramLabel = "NAME", description = "Default: versus- and a hash of the study.")
    private @Nullable String experiment;

    @Mixin
    private final ProfileOptions profile = new ProfileOptions();

    @Parameters(paramLabel = "COMMAND", description = "pgbench and its arguments, without -T and the connection.")
    private List<String> command = new ArrayList<>();

    @Override
    Plan plan() {
        Map<String, String> keys = new HashMap<>();
        put(keys, "budget", budget);
        put(keys, "repeats", repeats);
        put(keys, "duration", duration);
        put(keys, "warmup", warmup);
        put(keys, "cpus", cpus);
        put(keys, "turn", turn);
        put(keys, "metric", metric);
        put(keys, "experiment", experiment);
        if (profile.wanted()) {
            keys.put(
                    "profile",
                    Optional.ofNullable(profile.callGraph())
                            .map(Profile.CallGraph::label)
                            .orElse("true"));
        }
        Map<String, String> grid = new HashMap<>();
        put(grid, Point.SCALE, scale);
        put(grid, Point.IDLE, idleConnections);
        return new Versus(baseline, candidate, settings, command, keys, grid)
                .plan(Path.of("").toAbsolutePath(), environment());
    }

    /** The default name of the experiment changes with the builds and the settings. */
    @Override
    Optional<String> remedyForPooling() {
        return experiment == null ? Optional.empty() : Optional.of("give another --experiment, or none");
    }

    private static void put(Map<String, String> values, String key, @Nullable String given) {
        if (given != null) {
            values.put(key, given);
        }
    }
}
