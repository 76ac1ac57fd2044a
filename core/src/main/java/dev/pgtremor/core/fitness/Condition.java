package dev.pgtremor.core.fitness;

import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Finding;
import org.jspecify.annotations.Nullable;

/** Something that makes a run unfit to publish, if it holds for much of it. It keeps no state. */
interface Condition {
    /** What one sample shows: whether the condition holds, and how strongly. */
    record Observation(
            boolean holds, double figure, @Nullable Culprit culprit) {}

    Finding.Kind kind();

    /** Whether it spoils a side of a paired study too. */
    default boolean spoilsBlocks() {
        return true;
    }

    /** Returns null for an event that says nothing of this condition. */
    @Nullable
    Observation observe(Event event);

    /** Says what held, and its remedy. */
    String describe(Spell spell, boolean onAgentsHost);
}
