package dev.pgtremor.sweep.running;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Labels;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.producers.BenchmarkTools;
import dev.pgtremor.producers.pgbench.PgbenchInTurns;
import dev.pgtremor.producers.tools.SweepArguments;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The benchmark's command lines for one variant.
 *
 * @param client the tool, perhaps behind a wrapper
 */
record VariantCommands(Plan plan, Variant variant, List<String> client) {
    List<String> run(Point point, Duration duration) {
        return command(arguments(point).run(duration, variables(point), null));
    }

    /** The run that counts. Percentiles need a log of every transaction, which goes into this folder. */
    List<String> measuredRun(Point point, Path logs) {
        return command(arguments(point)
                .run(plan.duration(), variables(point), plan.rules().metric() == Metric.P99 ? logs : null));
    }

    /** A side of a paired block, as the user would type it. Unless the plan says otherwise, it has a thread for each CPU. */
    List<String> inTurns(Point point, Duration duration, int cpus) {
        SweepArguments arguments = arguments(point);
        if (!arguments.planKeys().containsKey(Point.THREADS)) {
            String threads = String.valueOf(Math.min(cpus, arguments.clients()));
            arguments = arguments(
                    new Point(Parameters.of(Map.of(Point.THREADS, threads)).over(point.values())));
        }
        return command(arguments.run(duration, variables(point), null));
    }

    PgbenchInTurns pgbench(Point point, int cpus) {
        List<String> words = inTurns(point, plan.duration(), cpus);
        return new PgbenchInTurns(words.subList(client.size(), words.size()));
    }

    List<List<String>> init(Point point) {
        return arguments(point)
                .init(requireNonNullElse(point.scale(), 1), variables(point), plan.initOptions())
                .stream()
                .map(this::command)
                .toList();
    }

    /** The labels add what the command line does not say. A script file gets its name, and a hash that tells its versions apart. */
    Labels labels(Point point) {
        Map<String, String> params = new HashMap<>(point.values().values());
        params.keySet().removeAll(List.of(Point.CLIENTS, Point.THREADS, Point.RATE, Point.SCRIPT));
        if (variant.tool().equals(Variant.PGBENCH)) {
            params.keySet().removeAll(variables(point).values().keySet());
        }
        String script = point.values().get(Point.SCRIPT);
        if (script != null
                && !Point.BUILT_IN_SCRIPTS.contains(script)
                && !arguments(point).scriptFiles().isEmpty()) {
            params.put(
                    Point.SCRIPT,
                    script + "@"
                            + new Digest()
                                    .add(text(plan.folder().resolve(script)))
                                    .hex()
                                    .substring(0, 8));
        }
        return new Labels(
                plan.experiment(),
                variant.name(),
                variant.revision(),
                variant.equals(plan.variants().get(0)) && plan.variants().size() > 1,
                Parameters.of(params),
                plan.rules().criteria());
    }

    /** The connections of the benchmark and of the background load. */
    int mostConnections() {
        return plan.points().stream()
                .mapToInt(point -> arguments(point).clients() + point.backgroundConnections())
                .max()
                .orElseThrow();
    }

    /** Whether it runs a script that comes with the tool, and so needs the tool's own tables. */
    boolean needsTables() {
        return plan.points().stream()
                .anyMatch(point -> arguments(point).scriptFiles().isEmpty());
    }

    /** The text of each script file at a point. */
    List<String> scripts(Point point) {
        return arguments(point).scriptFiles().stream()
                .map(VariantCommands::text)
                .toList();
    }

    private SweepArguments arguments(Point point) {
        return BenchmarkTools.named(variant.tool())
                .flatMap(tool -> tool.sweepArguments(variant.arguments()))
                .orElseThrow()
                .at(point.values(), plan.folder());
    }

    private List<String> command(List<String> arguments) {
        List<String> words = new ArrayList<>(client);
        words.addAll(arguments);
        return words;
    }

    /** The user's own dimensions that a script or an argument of any variant uses as a variable. */
    private Parameters variables(Point point) {
        if (point.own().values().isEmpty()) {
            return Parameters.NONE;
        }
        List<VariantCommands> all = plan.variants().stream()
                .map(any -> new VariantCommands(plan, any, client))
                .toList();
        // In Lua, a colon before a name is a method's call.
        String scripts = all.stream()
                .filter(any -> any.variant.tool().equals(Variant.PGBENCH))
                .flatMap(any -> any.scripts(point).stream())
                .collect(joining("\n"));
        return point.own()
                .only(name -> Pattern.compile("(?<!:):" + name + "\\b")
                                .matcher(scripts)
                                .find()
                        || all.stream().anyMatch(any -> any.arguments(point).usesVariable(name)));
    }

    private static String text(Path script) {
        try {
            return new String(Files.readAllBytes(script), UTF_8);
        } catch (IOException e) {
            throw Failure.badInput("cannot read the script " + Failure.reason(e), e);
        }
    }
}
