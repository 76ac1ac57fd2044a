package dev.pgtremor.dashboards;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Exclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.results.VerdictSnapshot;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The latest version of each snapshot, for the newest runs. Safe to read while it is fed. */
final class Board {
    /** More than anyone scrolls through. Older runs are for Grafana. */
    private static final int MOST_RUNS = 1000;

    private static final int MOST_CONCLUSIONS = 5000;

    private final Map<String, RunResult> runs = new LinkedHashMap<>();
    private final Map<String, Exclusion> exclusions = new LinkedHashMap<>();
    private final Map<String, Set<String>> episodesByRun = new LinkedHashMap<>();
    private final Map<String, Conclusion> conclusions = new LinkedHashMap<>();

    synchronized void accept(Snapshot snapshot) {
        if (snapshot instanceof RunResult run) {
            keep(runs, run, MOST_RUNS);
        } else if (snapshot instanceof Exclusion exclusion) {
            keep(exclusions, exclusion, MOST_RUNS);
        } else if (snapshot instanceof Finding finding && finding.kind().withinRun()) {
            Set<String> shown =
                    episodesByRun.computeIfAbsent(requireNonNullElse(finding.run(), ""), absent -> new HashSet<>());
            if (finding.partOf() == null) {
                shown.add(finding.id());
            } else {
                shown.remove(finding.id());
            }
            dropOldest(episodesByRun, MOST_RUNS);
        } else {
            keep(conclusions, (Conclusion) snapshot, MOST_CONCLUSIONS);
        }
    }

    synchronized void forget(String run) {
        runs.remove(run);
        exclusions.remove(run);
        episodesByRun.remove(run);
        conclusions.values().removeIf(said -> said instanceof Finding finding && run.equals(finding.run()));
    }

    synchronized Overview overview() {
        Overview overview = Overview.of(
                runs.values().stream()
                        .sorted(Experiment.BY_START.reversed())
                        .map(run -> Overview.Row.of(
                                run,
                                excluded(run),
                                episodesByRun.getOrDefault(run.id(), Set.of()).size()))
                        .toList(),
                conclusions.values());
        List<RunResult> included = included();
        return overview.with(overview.verdicts().stream()
                .map(verdict -> VerdictRuns.among(included, verdict))
                .toList());
    }

    synchronized Optional<VerdictRuns> runsOf(String verdict) {
        return conclusions.get(verdict) instanceof VerdictSnapshot snapshot
                ? Optional.of(VerdictRuns.among(included(), snapshot))
                : Optional.empty();
    }

    private List<RunResult> included() {
        return runs.values().stream().filter(run -> !excluded(run)).toList();
    }

    private boolean excluded(RunResult run) {
        return exclusions.containsKey(run.id()) && exclusions.get(run.id()).excluded();
    }

    /** Oldest means heard of longest ago, so a run from years back shows when it is replayed. */
    private static <T extends Snapshot> void keep(Map<String, T> latest, T snapshot, int limit) {
        T before = latest.remove(snapshot.id());
        latest.put(snapshot.id(), before != null && before.version() > snapshot.version() ? before : snapshot);
        dropOldest(latest, limit);
    }

    private static void dropOldest(Map<String, ?> map, int limit) {
        if (map.size() > limit) {
            map.remove(map.keySet().iterator().next());
        }
    }
}
