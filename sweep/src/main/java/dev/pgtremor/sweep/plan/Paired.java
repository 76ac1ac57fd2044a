package dev.pgtremor.sweep.plan;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How the two sides of a paired study take turns.
 *
 * @param cpus null for one, which the study chooses
 * @param turn the shortest; long transactions lengthen it
 * @param reference whether the baseline is a fixed build, against which the other variants' histories are kept
 */
public record Paired(@Nullable Cpus cpus, Duration turn, boolean reference) {
    /** A machine's speed hardly changes within this, and caches are warm again after a tenth of it. */
    public static final Duration USUAL_TURN = Duration.ofMillis(20);

    /** With longer turns, the sides no longer meet the same machine. */
    public static final Duration LONGEST_TURN = Duration.ofSeconds(2);
}
