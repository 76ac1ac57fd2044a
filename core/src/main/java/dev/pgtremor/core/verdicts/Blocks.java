package dev.pgtremor.core.verdicts;

import static java.util.stream.Collectors.toSet;

import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The runs of two sides that one verdict rests on. Runs that took turns are never pooled with runs that had the machine to
 * themselves, so the candidate's latest run decides which of them count.
 *
 * @param paired whether the sides met in blocks; the baseline then has only its runs against this candidate
 * @param ofOtherDesign how many runs were left out for their design
 */
record Blocks(Arm baseline, Arm candidate, boolean paired, int ofOtherDesign) {
    static final Comparator<RunResult> BY_START =
            Comparator.comparingLong(RunResult::startMs).thenComparing(RunResult::id);

    /** Takes sides of one revision each. */
    static Blocks of(Arm baseline, Arm candidate) {
        Set<String> candidates = ids(candidate.runs());
        Set<String> baselines = ids(baseline.runs());
        if (candidates.isEmpty() && baselines.isEmpty()) {
            return new Blocks(baseline, candidate, false, 0);
        }
        RunResult latest = candidate.runs().stream()
                .filter(run -> run.status() != RunStatus.RUNNING)
                .max(BY_START)
                .orElse(null);
        Predicate<RunResult> alone = run -> run.block() == null;
        long alones = count(baseline, alone) + count(candidate, alone);
        if (latest != null && latest.block() != null && candidates.stream().anyMatch(baselines::contains)) {
            long firstMs = candidate.runs().stream()
                    .filter(alone.negate())
                    .mapToLong(RunResult::startMs)
                    .min()
                    .orElseThrow();
            // A block whose other side is missing has no id in common, so it goes by whom it was to meet, and when.
            Predicate<RunResult> met = run -> run.block() != null
                    && (candidates.contains(run.block().id())
                            || (run.block().against().equals(latest.variant()) && run.startMs() >= firstMs));
            return new Blocks(baseline.only(met), candidate.only(alone.negate()), true, (int) alones);
        }
        if (latest != null && latest.block() == null && count(baseline, alone) > 0) {
            int others = baseline.runs().size() + candidate.runs().size() - (int) alones;
            return new Blocks(baseline.only(alone), candidate.only(alone), false, others);
        }
        return new Blocks(baseline, candidate, false, 0);
    }

    /** Those of the runs whose block is also among the others, one for each block, in the order of the blocks' ids. */
    static List<RunResult> met(List<RunResult> runs, List<RunResult> others) {
        Set<String> shared = ids(others);
        Map<String, RunResult> byBlock = new HashMap<>();
        for (RunResult run : runs) {
            String id = idOf(run);
            if (id != null && shared.contains(id)) {
                byBlock.merge(id, run, (one, other) -> BY_START.compare(one, other) >= 0 ? one : other);
            }
        }
        return byBlock.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
    }

    /** How many blocks have a result of one side only. */
    int halves() {
        Set<String> before = ids(baseline.complete());
        Set<String> after = ids(candidate.complete());
        return before.size()
                + after.size()
                - 2 * (int) before.stream().filter(after::contains).count();
    }

    private static long count(Arm arm, Predicate<RunResult> which) {
        return arm.runs().stream().filter(which).count();
    }

    private static Set<String> ids(List<RunResult> runs) {
        return runs.stream().map(Blocks::idOf).filter(Objects::nonNull).collect(toSet());
    }

    private static @Nullable String idOf(RunResult run) {
        Block block = run.block();
        return block == null ? null : block.id();
    }
}
