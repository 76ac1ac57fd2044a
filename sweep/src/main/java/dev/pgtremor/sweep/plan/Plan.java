package dev.pgtremor.sweep.plan;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.verdicts.Rules;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A study.
 *
 * @param folder that of the plan's file, where its hooks run and its relative paths begin
 * @param variants the first is the baseline
 * @param repeats null for as many as the verdict needs
 * @param budget null for no limit but the repeats
 * @param initOptions further arguments for pgbench -i
 * @param paired null for an interleaved study
 * @param profiling null for no profiles
 */
public record Plan(
        Path folder,
        String experiment,
        List<Variant> variants,
        List<Point> points,
        Duration duration,
        Duration warmup,
        @Nullable Integer repeats,
        @Nullable Duration budget,
        long seed,
        List<String> initOptions,
        Rules rules,
        @Nullable Paired paired,
        @Nullable Profiling profiling) {
    /**
     * How the servers are profiled.
     *
     * @param callGraph null for whichever way a server's build allows
     */
    public record Profiling(Profile.@Nullable CallGraph callGraph) {}

    /** What it roughly takes to start and stop the programs around a run, and to open one connection. */
    private static final double OVERHEAD_S = 0.5;

    private static final double CONNECT_S = 0.005;

    public Plan {
        variants = List.copyOf(variants);
        points = List.copyOf(points);
        initOptions = List.copyOf(initOptions);
    }

    /** An interleaved one, without profiles. */
    public Plan(
            Path folder,
            String experiment,
            List<Variant> variants,
            List<Point> points,
            Duration duration,
            Duration warmup,
            @Nullable Integer repeats,
            @Nullable Duration budget,
            long seed,
            List<String> initOptions,
            Rules rules) {
        this(
                folder,
                experiment,
                variants,
                points,
                duration,
                warmup,
                repeats,
                budget,
                seed,
                initOptions,
                rules,
                null,
                null);
    }

    /** The runs that a round has at each point. In a paired study, the baseline runs once with each other variant. */
    public int runsPerPoint() {
        return paired == null ? variants.size() : 2 * (variants.size() - 1);
    }

    /** Whether the baseline is a fixed build, against which the other variants' histories are kept. */
    public boolean hasReference() {
        return paired != null && paired.reference();
    }

    /** About how long a run at this point takes, with its warm-up but without its steps. */
    public double expectedSeconds(Point point) {
        return (double) duration.plus(warmup).toMillis() / 1000
                + OVERHEAD_S
                + CONNECT_S * point.backgroundConnections();
    }

    /** The same for one run of each variant at each point. */
    public double expectedRoundSeconds() {
        return runsPerPoint()
                * points.stream().mapToDouble(this::expectedSeconds).sum();
    }

    public boolean scaleVaries() {
        return points.stream().map(Point::scale).distinct().count() > 1;
    }

    /** A point by the values in which it differs from the others. */
    public String nameOf(Point point) {
        Set<String> varying =
                Parameters.varying(points.stream().map(Point::values).toList());
        return point.values()
                .only(name -> varying.isEmpty() || varying.contains(name))
                .toString();
    }
}
