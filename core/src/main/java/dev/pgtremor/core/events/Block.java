package dev.pgtremor.core.events;

import static java.util.Objects.requireNonNull;

/**
 * Marks a run as one side of a block of a paired study. The two sides started their servers afresh, and took short turns on
 * the same CPUs. Such a run's intervals, waits and totals count its own turns only.
 *
 * @param id the same for both sides, and for no other block of any study
 * @param against the variant of the other side
 * @param cpus those that both sides were pinned to, as the kernel lists them: "1" or "2-3,6"; empty if unknown
 * @param turnMs how long one side ran before the other took over
 * @param backgroundApart whether each server's background processes stood still during the other side's turns
 */
public record Block(String id, String against, String cpus, double turnMs, boolean backgroundApart) {
    public Block {
        requireNonNull(id, "id is missing");
        requireNonNull(against, "against is missing");
        requireNonNull(cpus, "cpus is missing");
    }

    public boolean onOneCpu() {
        return !cpus.isEmpty() && cpus.chars().allMatch(Character::isDigit);
    }
}
