package dev.pgtremor.core.experiments;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Exclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.History;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.verdicts.Rules;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one experiment.
 *
 * <p>Its conclusions are the same for any order in which snapshots come, and for duplicates.
 */
public final class Experiment {
    public static final Comparator<RunResult> BY_START =
            Comparator.comparingLong(RunResult::startMs).thenComparing(RunResult::id);

    /** A run that was given up and one that came back can share a version. */
    private static final Comparator<RunResult> NEWER = Comparator.comparingLong(RunResult::version)
            .thenComparing(run -> run.status() != RunStatus.INCOMPLETE)
            .thenComparing(RunResult::status);

    private final String name;
    private final Map<String, RunResult> runs = new TreeMap<>();
    private final Map<String, Exclusion> exclusions = new TreeMap<>();

    /** By variant, the latest start of a run that its series no longer keeps. A late progress update of such a run is ignored. */
    private final Map<String, Long> droppedUpToMs = new TreeMap<>();

    /** These two decide the baseline, even after their series has dropped them. */
    private @Nullable RunResult earliest;

    private @Nullable RunResult latestAsBaseline;

    private transient boolean trimmed;

    /**
     * What an experiment remembers of runs that it may no longer keep. It is part of the fluctuation job's state.
     *
     * @param earliest its variant is the baseline, unless there is a {@code latestAsBaseline}
     * @param droppedUpToMs by variant, the latest start of a run that its series has dropped
     */
    public record Memory(
            @Nullable RunResult earliest, @Nullable RunResult latestAsBaseline, Map<String, Long> droppedUpToMs) {
        public static final Memory NONE = new Memory(null, null, Map.of());

        public Memory {
            droppedUpToMs = Map.copyOf(droppedUpToMs);
        }
    }

    @JsonCreator
    public Experiment(@JsonProperty("name") String name) {
        this.name = name;
    }

    /** Puts an experiment together again from its {@link #memory}, {@link #runs} and {@link #exclusions}. */
    public static Experiment restore(
            String name, Memory memory, Iterable<RunResult> runs, Iterable<Exclusion> exclusions) {
        Experiment experiment = new Experiment(name);
        runs.forEach(run -> experiment.runs.put(run.id(), run));
        exclusions.forEach(experiment::accept);
        experiment.earliest = memory.earliest();
        experiment.latestAsBaseline = memory.latestAsBaseline();
        experiment.droppedUpToMs.putAll(memory.droppedUpToMs());
        experiment.trimmed = true;
        return experiment;
    }

    public Memory memory() {
        trim();
        return new Memory(earliest, latestAsBaseline, droppedUpToMs);
    }

    /** All that it keeps, also those that are excluded. */
    public Collection<RunResult> runs() {
        trim();
        return Collections.unmodifiableCollection(runs.values());
    }

    public Collection<Exclusion> exclusions() {
        return Collections.unmodifiableCollection(exclusions.values());
    }

    String name() {
        return name;
    }

    /** Drops a run, but lets it still decide the baseline. */
    void retire(RunResult run) {
        runs.remove(run.id());
    }

    /** Adds a run's result or an exclusion. */
    public void accept(Snapshot snapshot) {
        if (snapshot instanceof Exclusion exclusion) {
            exclusions.merge(
                    exclusion.id(),
                    exclusion,
                    BinaryOperator.maxBy(
                            Comparator.comparingLong(Exclusion::version).thenComparing(Exclusion::excluded)));
        } else if (snapshot instanceof RunResult run && !run.course().retimed()) {
            runs.merge(run.id(), run, BinaryOperator.maxBy(NEWER));
            if (earliest == null || BY_START.compare(run, earliest) < 0) {
                earliest = run;
            }
            if (run.asBaseline() && (latestAsBaseline == null || BY_START.compare(run, latestAsBaseline) > 0)) {
                latestAsBaseline = run;
            }
            trimmed = false;
        }
    }

    /** Removes a run and its exclusion. */
    public void forget(String run) {
        trim();
        runs.remove(run);
        exclusions.remove(run);
        if (earliest != null && earliest.id().equals(run)) {
            earliest = runs.values().stream().min(BY_START).orElse(null);
        }
        if (latestAsBaseline != null && latestAsBaseline.id().equals(run)) {
            latestAsBaseline = runs.values().stream()
                    .filter(RunResult::asBaseline)
                    .max(BY_START)
                    .orElse(null);
        }
    }

    /** Whether this very result of a finished run is known already. */
    public boolean knows(Snapshot snapshot) {
        return snapshot instanceof RunResult run && run.status() != RunStatus.RUNNING && run.equals(runs.get(run.id()));
    }

    public boolean keeps(String run) {
        trim();
        return runs.containsKey(run);
    }

    public @Nullable String baselineVariant() {
        RunResult deciding = latestAsBaseline != null ? latestAsBaseline : earliest;
        return deciding == null ? null : deciding.variant();
    }

    /** Those that are not excluded, in the order of their start. */
    public List<RunResult> counting() {
        return runs().stream()
                .filter(run -> !exclusions.containsKey(run.id())
                        || !exclusions.get(run.id()).excluded())
                .sorted(BY_START)
                .toList();
    }

    /** Judges each variant by the rules that its runs carry, as the fluctuation job does. */
    public List<Conclusion> conclusions() {
        String baseline = baselineVariant();
        return baseline == null ? List.of() : Conclusions.of(name, counting(), baseline);
    }

    /** Judges by these rules, whatever the runs carry. */
    public List<Conclusion> conclusions(Rules rules) {
        String baseline = baselineVariant();
        return baseline == null ? List.of() : Conclusions.of(name, counting(), baseline, rules);
    }

    /**
     * The findings that one of its runs has a part in: as itself, in its series, in its variant's verdict, or in a change
     * that its revision brought to light.
     */
    public List<Finding> findingsAbout(RunResult run) {
        return findingsAbout(run, conclusions());
    }

    /** The same, but by these rules, whatever the runs carry. */
    public List<Finding> findingsAbout(RunResult run, Rules rules) {
        return findingsAbout(run, conclusions(rules));
    }

    private List<Finding> findingsAbout(RunResult run, List<Conclusion> conclusions) {
        Function<@Nullable String, List<RunResult>> of = variant -> counting().stream()
                .filter(other -> other.variant().equals(variant))
                .toList();
        Set<String> oldNews = conclusions.stream()
                .filter(HistorySnapshot.class::isInstance)
                .flatMap(history -> ((HistorySnapshot) history).history().changes().stream())
                .filter(change -> change.undone() || !change.foundAt().equals(run.revision()))
                .map(History.Change::id)
                .collect(Collectors.toSet());
        Stream<Finding> drawn = conclusions.stream()
                .filter(conclusion -> !oldNews.contains(conclusion.id()))
                .filter(Finding.class::isInstance)
                .map(Finding.class::cast)
                .filter(finding -> finding.run() != null
                        ? finding.run().equals(run.id())
                        : finding.kind() == Finding.Kind.FLUCTUATION
                                ? finding.id().startsWith(Series.Key.of(run).id())
                                : finding.variant().equals(run.variant()));
        return Stream.concat(drawn, Pace.ever(run, of.apply(run.variant()), of.apply(baselineVariant())).stream())
                .toList();
    }

    /** Drops what lies beyond a series' newest runs. It goes over all runs, so it waits until they are read. */
    private void trim() {
        if (trimmed) {
            return;
        }
        trimmed = true;
        Set<String> kept = Series.newest(List.copyOf(runs.values())).stream()
                .map(RunResult::id)
                .collect(Collectors.toSet());
        runs.values().stream()
                .filter(run -> !kept.contains(run.id()))
                .forEach(run -> droppedUpToMs.merge(run.variant(), run.startMs(), Math::max));
        runs.values()
                .removeIf(run -> !kept.contains(run.id())
                        || (run.status() == RunStatus.RUNNING
                                && run.startMs() <= droppedUpToMs.getOrDefault(run.variant(), -1L)));
    }
}
