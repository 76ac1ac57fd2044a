package dev.pgtremor.core.causes;

import dev.pgtremor.core.detection.FaultIsolation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The list of cause rules, by name. Their order settles only a tie. */
final class CauseRules {
    static final List<Map.Entry<String, CauseRule>> ALL = List.of(
            Map.entry("table-lock", new LockRule()),
            Map.entry("replication", new ReplicationRule()),
            Map.entry("client", new ClientRule()),
            Map.entry("frozen", new FrozenRule()),
            Map.entry("throttled", new ThrottlingRule()),
            Map.entry("query", new QueryRule()),
            Map.entry("connections", new ConnectionsRule()),
            Map.entry("checkpoint", new CheckpointRule()),
            Map.entry("vacuum", new VacuumRule()),
            Map.entry("disk", new DiskRule()),
            Map.entry("cpu", new CpuRule()),
            Map.entry("steal", new StealRule()),
            Map.entry("memory-pressure", new MemoryRule()),
            Map.entry("waits", new WaitRule()),
            Map.entry("row-lock", new RowLockRule()),
            Map.entry("snapshot", new SnapshotRule()),
            Map.entry("whereabouts", new Whereabouts()));

    private CauseRules() {}

    /** A rule that fails to put its evidence into words is switched off too, and the others are weighed without it. */
    static Blame blame(List<Map.Entry<String, CauseRule>> rules, EpisodeSamples samples, FaultIsolation isolation) {
        Map<String, Evidence> found = new LinkedHashMap<>();
        Set<String> failed = new HashSet<>();
        for (Map.Entry<String, CauseRule> rule : rules) {
            String name = rule.getKey();
            try {
                Evidence evidence =
                        isolation.isOn(name) ? rule.getValue().weigh(samples).orElse(null) : null;
                if (evidence != null && evidence.explainedS() > 0) {
                    found.put(name, isolated(evidence, name, isolation, failed));
                }
            } catch (RuntimeException | StackOverflowError e) {
                isolation.switchOff(name, e);
            }
        }
        Blame blame;
        do {
            blame = Attribution.blame(List.copyOf(found.values()), samples.lostS, samples.episode.better());
        } while (found.keySet().removeAll(failed));
        return blame;
    }

    private static Evidence isolated(Evidence evidence, String rule, FaultIsolation isolation, Set<String> failed) {
        return new Evidence(evidence.cause(), evidence.basis(), evidence.explainedS(), evidence.culprit(), () -> {
            List<String> words = new ArrayList<>();
            isolation.run(rule, () -> words.add(evidence.words().get()));
            if (words.isEmpty()) {
                failed.add(rule);
            }
            return String.join("", words);
        });
    }
}
