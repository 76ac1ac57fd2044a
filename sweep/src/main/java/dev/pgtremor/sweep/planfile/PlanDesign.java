package dev.pgtremor.sweep.planfile;

import static java.util.stream.Collectors.joining;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.pgbench.PgbenchInTurns;
import dev.pgtremor.sweep.plan.Cpus;
import dev.pgtremor.sweep.plan.Paired;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Variant;
import dev.pgtremor.sweep.yaml.RawValue;
import dev.pgtremor.sweep.yaml.Section;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys of a paired plan. */
final class PlanDesign {
    /** A server start has luck of its own, so many short blocks say more than a few long ones. */
    static final Duration USUAL_DURATION = Duration.ofSeconds(2);

    /** A history wants each revision measured equally well, however far it is from the reference. */
    static final int REFERENCE_REPEATS = 10;

    /** A switch and its settling take about a tenth of this. */
    private static final Duration SHORTEST_TURN = Duration.ofMillis(10);

    static final String SYSBENCH_CANNOT =
            "sysbench does not log each transaction, so what it did in each turn cannot be counted";

    private PlanDesign() {}

    /** Null for an interleaved plan. */
    static @Nullable Paired read(Section top, Map<String, List<String>> grid, List<Variant> variants) {
        RawValue design = top.value("design").orElse(new RawValue("interleaved", top.place()));
        if (design.text().equalsIgnoreCase("interleaved")) {
            for (String key : List.of("cpus", "turn", "reference")) {
                if (top.has(key)) {
                    throw Failure.badInput(top.placeOf(key) + ": " + key + " needs 'design: paired'");
                }
            }
            return null;
        }
        if (!design.text().equalsIgnoreCase("paired")) {
            throw design.wrong("interleaved or paired");
        }
        if (variants.get(0).tool().equals(Variant.SYSBENCH)) {
            throw Failure.badInput(top.placeOf("design") + ": this study cannot be paired: " + SYSBENCH_CANNOT
                    + "; use 'design: interleaved'");
        }
        if (variants.size() < 2) {
            throw Failure.badInput(design.origin()
                    + ": a pair takes two variants; to measure the noise, give the same one under two names");
        }
        for (Variant variant : variants) {
            List<String> arguments = new ArrayList<>(variant.arguments());
            grid.getOrDefault(Point.RATE, List.of()).forEach(rate -> arguments.add("--rate=" + rate));
            new PgbenchInTurns(arguments).obstacle().ifPresent(obstacle -> {
                throw Failure.badInput(top.placeOf("design") + ": this study cannot be paired: " + obstacle);
            });
        }
        return new Paired(
                top.has("cpus") ? cpus(top) : null,
                top.value("turn").map(PlanDesign::turn).orElse(Paired.USUAL_TURN),
                top.has("reference"));
    }

    /** The clients run on from their warm-up, so it can be shorter than a second. */
    static Duration warmup(Section top, Duration duration) {
        return top.value("warmup")
                .map(RawValue::duration)
                .orElse(Duration.ofMillis(Math.max(500, duration.toMillis() / 10)));
    }

    private static Cpus cpus(Section top) {
        String list = top.values("cpus").stream().map(RawValue::text).collect(joining(","));
        return Cpus.parse(list)
                .orElseThrow(() -> new RawValue(list, top.placeOf("cpus") + ": cpus")
                        .wrong("a list of CPUs' numbers, such as 3 or 2-3,6"));
    }

    private static Duration turn(RawValue value) {
        if (value.duration().compareTo(SHORTEST_TURN) < 0 || value.duration().compareTo(Paired.LONGEST_TURN) > 0) {
            throw value.wrong("a time from 10ms to 2s");
        }
        return value.duration();
    }
}
