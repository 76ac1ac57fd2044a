package dev.pgtremor.core.verdicts;

import static java.util.stream.Collectors.toSet;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Verdict;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a study cannot show because of the way in which it was laid out. */
final class DesignCaveats {
    /** With this much noise, a change of 3% needs some 25 runs a side. */
    private static final double NOISY = 0.03;

    private final Pairing pairing;
    private final List<RunResult> baseline;
    private final List<RunResult> candidate;
    private final Caveats caveats;

    DesignCaveats(Pairing pairing, Caveats caveats) {
        this.pairing = pairing;
        this.caveats = caveats;
        baseline = pairing.runs(Pairing.Pair::baseline);
        candidate = pairing.runs(Pairing.Pair::candidate);
    }

    void addLeftOut(Blocks blocks) {
        if (blocks.paired() && blocks.halves() > 0) {
            caveats.add(
                    "half-blocks",
                    "in " + Figures.count(blocks.halves(), "block")
                            + " only one side has a result, which gives no ratio and is left out");
        }
        if (blocks.ofOtherDesign() > 0) {
            caveats.add(
                    "other-design",
                    "the latest runs were " + (blocks.paired() ? "" : "not ") + "paired, which leaves out "
                            + Figures.count(blocks.ofOtherDesign(), "run") + " of the other kind");
        }
    }

    void add(Measurement measured, Verdict verdict) {
        if (oneBuildEach()) {
            caveats.add(
                    "one-build",
                    "each side is one build, and linking the same source again can move tps by a few percent; confirm a small change with other builds of both");
        }
        if (pairing.metric() == Metric.CPU) {
            caveats.add("cpu-only", "CPU time shows nothing of waiting, as for a lock or a disk");
        }
        if (pairing.paired()) {
            addTurns();
        } else if (verdict == Verdict.INCONCLUSIVE) {
            suggestPairing(measured);
        }
    }

    private void addTurns() {
        List<Block> blocks = candidate.stream()
                .map(RunResult::block)
                .filter(Objects::nonNull)
                .toList();
        if (blocks.stream().allMatch(Block::onOneCpu)) {
            caveats.add(
                    "one-cpu",
                    "both sides ran on one CPU, which shows nothing of contention between CPUs; 'cpus' names more");
        }
        if (blocks.stream().anyMatch(block -> !block.backgroundApart())) {
            caveats.add(
                    "shared-background",
                    "each server's background work, such as checkpoints and autovacuum, went on in the other's turns, so a change in it is shared between the sides");
        }
    }

    /** Only a study of servers on this machine, with no rate limit, can be paired. */
    private void suggestPairing(Measurement measured) {
        boolean possible = Stream.concat(baseline.stream(), candidate.stream())
                .allMatch(run -> run.server() != null
                        && run.server().local()
                        && !run.course().rateLimited()
                        && run.block() == null);
        if (!possible || !measured.repeated()) {
            return;
        }
        double noise =
                Math.sqrt(Noise.of(pairing.pairs(), pairing.metric()).pooled().value());
        if (noise >= NOISY) {
            caveats.add(
                    "try-paired",
                    "runs of one side differ by " + Figures.fixed(100 * noise, 0)
                            + "%, which hides a small change; 'design: paired' in a plan, or 'pgtremor versus', lets the sides take turns and cancels most of a machine's noise");
        }
    }

    /** The best evidence decides: the executables themselves, else the server's version, else the revision's label. */
    private boolean oneBuildEach() {
        List<Function<RunResult, @Nullable String>> evidence = List.of(
                RunResult::build,
                run -> run.server() == null ? null : run.server().version(),
                RunResult::revision);
        for (Function<RunResult, @Nullable String> identity : evidence) {
            Set<String> before = known(baseline, identity);
            Set<String> after = known(candidate, identity);
            boolean told = !before.isEmpty() && !after.isEmpty();
            // Two builds can have one version, so only the executables can say that they are the same.
            if (told && (!before.equals(after) || identity.equals(evidence.get(0)))) {
                return before.size() == 1 && after.size() == 1 && !before.equals(after);
            }
        }
        return false;
    }

    private static Set<String> known(List<RunResult> runs, Function<RunResult, @Nullable String> identity) {
        return runs.stream().map(identity).filter(Objects::nonNull).collect(toSet());
    }
}
