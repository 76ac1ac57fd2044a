package dev.pgtremor.sweep.planfile;

import dev.pgtremor.core.Failure;
import dev.pgtremor.producers.BenchmarkTools;
import dev.pgtremor.producers.tools.SweepArguments;
import dev.pgtremor.sweep.plan.Point;
import dev.pgtremor.sweep.plan.Step;
import dev.pgtremor.sweep.plan.Variant;
import dev.pgtremor.sweep.yaml.Section;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Which benchmark a plan runs, and what a plan for sysbench may not say. */
final class PlanTool {
    private PlanTool() {}

    /** The tool whose key stands at the top or in a variant; pgbench if none does. */
    static String read(Section top) {
        Section variants = top.section("variants");
        List<Section> sections = Stream.concat(
                        Stream.of(top),
                        variants.keys().stream().map(name -> variants.section(name.text(), PlanVariants.KEYS)))
                .toList();
        Optional<Section> sysbench = sections.stream()
                .filter(section -> section.has(Variant.SYSBENCH))
                .findFirst();
        if (sysbench.isPresent() && sections.stream().anyMatch(section -> section.has(Variant.PGBENCH))) {
            throw Failure.badInput(sysbench.get().placeOf(Variant.SYSBENCH)
                    + ": a plan runs either pgbench or sysbench, since their transactions cannot be compared");
        }
        return sysbench.isPresent() ? Variant.SYSBENCH : Variant.PGBENCH;
    }

    static SweepArguments arguments(String tool, List<String> words) {
        return BenchmarkTools.named(tool)
                .flatMap(known -> known.sweepArguments(words))
                .orElseThrow();
    }

    /** {@code place} is where the variant's arguments stand. */
    static void checkSysbench(Variant variant, Map<String, List<String>> grid, String place) {
        SweepArguments arguments = arguments(variant.tool(), variant.arguments());
        if (!arguments.planKeys().containsKey(Point.SCRIPT) && !grid.containsKey(Point.SCRIPT)) {
            throw Failure.badInput(
                    place + ": sysbench needs a test, as in 'sysbench: [oltp_read_only]', or a 'script' in the grid");
        }
        if (arguments.namesConnection()) {
            throw Failure.badInput(
                    place + ": " + variant.name()
                            + " has two tests for sysbench, one of its own and the plan's; name one in each variant, or only at the top");
        }
        boolean madeForEachPoint = Stream.concat(
                        variant.hooks().beforePoint().stream(), variant.hooks().beforeRun().stream())
                .anyMatch(Step::mayMakeTables);
        for (String word : variant.arguments()) {
            if (!madeForEachPoint && word.matches("--(tables|table[-_]size)=:\\w+")) {
                throw Failure.badInput(place + ": " + word
                        + " needs new tables at each point; add 'before_point: [init]', or vary 'scale'");
            }
        }
    }
}
