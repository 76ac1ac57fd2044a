package dev.pgtremor.core.causes;

import static java.util.Map.entry;

import dev.pgtremor.core.detection.FaultIsolation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The list of cause rules, by name, and the choice among them. */
final class CauseRules {
    /** The first that holds wins. Roots precede symptoms: a starved backend holds its locks, and the others queue up. */
    static final List<Map.Entry<String, CauseRule>> ALL = List.of(
            entry("table-lock", new WaitRule(List.of(WaitRule.Kind.TABLE_LOCK))),
            entry("heavy-steal", RiseRule.HEAVY_STEAL),
            entry("memory-pressure", RiseRule.MEMORY_PRESSURE),
            entry("swapping", RiseRule.SWAPPING),
            entry("connections", new ConnectionsRule()),
            entry("cpu", new CpuRule()),
            entry("checkpoint", new CheckpointRule()),
            entry("vacuum", RiseRule.VACUUM),
            entry("steal", RiseRule.STEAL),
            entry("waits", new WaitRule(List.of(WaitRule.Kind.WAL, WaitRule.Kind.IO, WaitRule.Kind.LWLOCK))),
            entry("row-lock", new WaitRule(List.of(WaitRule.Kind.ROW_LOCK))),
            entry("disk", new DiskRule()));

    private CauseRules() {}

    /** Only the winning rule's evidence is put into words. */
    static Blame blame(List<Map.Entry<String, CauseRule>> rules, CauseRule.Samples samples, FaultIsolation isolation) {
        String lead = samples.episode().better() ? "it recovered; before, against now, " : "";
        List<Blame> found = new ArrayList<>();
        for (int i = 0; i < rules.size() && found.isEmpty(); i++) {
            CauseRule rule = rules.get(i).getValue();
            isolation.run(
                    rules.get(i).getKey(),
                    () -> rule.weigh(samples)
                            .ifPresent(evidence ->
                                    found.add(new Blame(evidence.cause(), lead + rule.describe(evidence)))));
        }
        return found.isEmpty() ? Blame.UNKNOWN : found.get(0);
    }
}
