package dev.pgtremor.sweep.plan;

import java.util.List;
import java.util.stream.Stream;

/**
 * What is done around a run.
 *
 * @param setup once for each database of the variant
 * @param beforeVariant when the run before was another variant's
 * @param beforePoint when the run before was another variant's, or at another point
 * @param duringRun commands that run beside the measured part of each run
 */
public record Hooks(
        List<Step> setup,
        List<Step> beforeVariant,
        List<Step> beforePoint,
        List<Step> beforeRun,
        List<Step> duringRun,
        List<Step> afterRun) {
    public Hooks {
        setup = List.copyOf(setup);
        beforeVariant = List.copyOf(beforeVariant);
        beforePoint = List.copyOf(beforePoint);
        beforeRun = List.copyOf(beforeRun);
        duringRun = List.copyOf(duringRun);
        afterRun = List.copyOf(afterRun);
    }

    /** With nothing during or after a run. */
    public Hooks(List<Step> setup, List<Step> beforeVariant, List<Step> beforePoint, List<Step> beforeRun) {
        this(setup, beforeVariant, beforePoint, beforeRun, List.of(), List.of());
    }

    /** All that come before a run. */
    public Stream<Step> all() {
        return Stream.of(setup, beforeVariant, beforePoint, beforeRun).flatMap(List::stream);
    }

    /** Whether something is done that could make tables at a point's scale, whenever the scale changes. */
    public boolean mayFollowTheScale() {
        return Stream.of(setup, beforePoint, beforeRun).flatMap(List::stream).anyMatch(Step::mayMakeTables);
    }

    /** A journal is found by a hash of this text, so hooks that a plan does not use must not change it. */
    @Override
    public String toString() {
        return "Hooks[setup=" + setup + ", beforeVariant=" + beforeVariant + ", beforePoint=" + beforePoint
                + ", beforeRun=" + beforeRun
                + (duringRun.isEmpty() && afterRun.isEmpty()
                        ? ""
                        : ", duringRun=" + duringRun + ", afterRun=" + afterRun)
                + "]";
    }
}
