package dev.pgtremor.sweep.running;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.producers.archive.ArchiveReader;
import dev.pgtremor.producers.archive.ArchiveStore;
import dev.pgtremor.sweep.plan.Plan;
import dev.pgtremor.sweep.plan.Variant;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Notices that a sweep will add runs to those of an earlier one. Its own verdict rests on its own runs, but everything else
 * that reads the experiment takes runs of one variant with no revision for repeats of one build.
 */
public final class Pooling {
    private Pooling() {}

    /**
     * Says with how many archived runs the variants without a revision will be pooled, if with any.
     *
     * @param own the runs of the sweep that is being resumed
     */
    public static Optional<String> warning(Plan plan, ArchiveStore store, Set<String> own) {
        String counts = earlierRuns(plan, store, own).entrySet().stream()
                .map(variant -> Figures.count(variant.getValue(), "run") + " of " + variant.getKey())
                .collect(Collectors.joining(", "));
        return counts.isEmpty()
                ? Optional.empty()
                : Optional.of("the experiment " + plan.experiment() + " already has runs without a revision (" + counts
                        + "). The verdict printed here rests on the new runs alone, but compare, report, the page and the alerts"
                        + " will show them pooled with the earlier ones.");
    }

    /** By variant. A reference is left out, since its build is meant to stay the same. */
    private static SortedMap<String, Integer> earlierRuns(Plan plan, ArchiveStore store, Set<String> own) {
        Set<String> unnamed = plan.variants().stream()
                .skip(plan.hasReference() ? 1 : 0)
                .filter(variant -> variant.revision() == null)
                .map(Variant::name)
                .collect(Collectors.toSet());
        SortedMap<String, Integer> counts = new TreeMap<>();
        if (unnamed.isEmpty()) {
            return counts;
        }
        Set<String> excluded = store.exclusions().excludedRuns();
        for (Path archive : store.archives()) {
            startOf(archive)
                    .filter(first -> first.experiment().equals(plan.experiment()) && unnamed.contains(first.variant()))
                    .filter(first -> first.data() instanceof RunStart start
                            && start.labels().revision() == null)
                    .filter(first -> !own.contains(first.run()) && !excluded.contains(first.run()))
                    .ifPresent(first -> counts.merge(first.variant(), 1, Integer::sum));
        }
        return counts;
    }

    private static Optional<Event> startOf(Path archive) {
        try {
            return Optional.of(ArchiveReader.startOf(archive));
        } catch (Failure damaged) {
            return Optional.empty();
        }
    }
}
