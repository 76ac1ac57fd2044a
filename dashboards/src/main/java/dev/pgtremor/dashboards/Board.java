package dev.pgtremor.dashboards;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.results.VerdictSnapshot;
import dev.pgtremor.core.runs.RunReport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every run of the topics and of the archive, and the latest version of each conclusion. Safe to read while it is fed.
 *
 * <p>Changes are numbered, so that a browser can ask for those that it has not had.
 */
final class Board implements RunArchive.Listener {
    private static final Comparator<Overview.Row> NEWEST_FIRST = Comparator.comparingLong(Overview.Row::startMs)
            .thenComparing(Overview.Row::id)
            .reversed();

    private final Map<String, ListedRun> runs = new HashMap<>();
    private final Map<String, Long> runChangedAt = new HashMap<>();
    private final Map<String, Conclusion> published = new LinkedHashMap<>();

    /** By experiment, the conclusions that were drawn here because the topics no longer hold all of its runs. */
    private final Map<String, List<Conclusion>> drawnHere = new HashMap<>();

    private final Runnable onChange;
    private long change;
    private long conclusionsChangedAt;

    /** The runs that have changed, those that have gone, and the number of the latest change. */
    record Changes(long upTo, List<Overview.Row> runs, List<String> removed) {}

    Board(Runnable onChange) {
        this.onChange = onChange;
    }

    /** Of two snapshots with one version, the one that came later holds. */
    static <T extends Snapshot> T newer(@Nullable T before, T now) {
        return before != null && before.version() > now.version() ? before : now;
    }

    @Override
    public synchronized void accept(Snapshot snapshot) {
        if (snapshot instanceof Finding finding && finding.kind().withinRun()) {
            update(requireNonNullElse(finding.run(), ""), run -> run.accept(finding));
        } else if (snapshot instanceof Conclusion conclusion) {
            published.merge(conclusion.id(), conclusion, Board::newer);
            conclusionsChangedAt = ++change;
            onChange.run();
        } else {
            update(snapshot.id(), run -> run.accept(snapshot));
        }
    }

    @Override
    public synchronized void stored(RunReport report, @Nullable String file) {
        update(report.result().id(), run -> run.store(report, file));
    }

    @Override
    public synchronized void removed(String run) {
        update(run, ListedRun::removeArchive);
    }

    /** Takes the deletion of a run from the topics. */
    synchronized void forget(String run) {
        published.values().removeIf(said -> said instanceof Finding finding && run.equals(finding.run()));
        conclusionsChangedAt = ++change;
        update(run, ListedRun::forgetPublished);
    }

    synchronized boolean has(String run) {
        return runs.containsKey(run) && runs.get(run).result() != null;
    }

    synchronized Changes runsSince(long since) {
        List<Overview.Row> rows = new ArrayList<>();
        List<String> removed = new ArrayList<>();
        if (since < change) {
            runs.forEach((id, run) -> {
                if (runChangedAt.getOrDefault(id, 0L) > since) {
                    Optional.ofNullable(run.row()).ifPresentOrElse(rows::add, () -> removed.add(id));
                }
            });
        }
        rows.sort(NEWEST_FIRST);
        return new Changes(change, rows, since == 0 ? List.of() : removed);
    }

    synchronized boolean conclusionsChangedSince(long since) {
        return conclusionsChangedAt > since;
    }

    /** {@code loaded} says that all runs have been read. Until then, no conclusion is drawn from those that have been. */
    synchronized Overview overview(List<Overview.Row> rows, boolean loaded) {
        Map<String, List<RunResult>> included = includedByExperiment();
        Overview overview = Overview.of(rows, conclusions(included, loaded).values());
        return overview.with(overview.verdicts().stream()
                .map(verdict -> VerdictRuns.among(included.getOrDefault(verdict.experiment(), List.of()), verdict))
                .toList());
    }

    synchronized Optional<VerdictRuns> runsOf(String verdict) {
        Map<String, List<RunResult>> included = includedByExperiment();
        return conclusions(included, false).get(verdict) instanceof VerdictSnapshot snapshot
                ? Optional.of(VerdictRuns.among(included.getOrDefault(snapshot.experiment(), List.of()), snapshot))
                : Optional.empty();
    }

    private void update(String id, Consumer<ListedRun> step) {
        ListedRun run = runs.computeIfAbsent(id, absent -> new ListedRun());
        RunResult before = run.result();
        step.accept(run);
        runChangedAt.put(id, ++change);
        Stream.concat(Stream.ofNullable(before), Stream.ofNullable(run.result()))
                .filter(result -> result.status() != RunStatus.RUNNING)
                .forEach(finished -> {
                    drawnHere.remove(finished.experiment());
                    conclusionsChangedAt = change;
                });
        onChange.run();
    }

    /** The pipeline's conclusion holds wherever the topics still have it. */
    private Map<String, Conclusion> conclusions(Map<String, List<RunResult>> included, boolean drawMissing) {
        Set<String> expired = new HashSet<>();
        runs.values().stream()
                .filter(run -> drawMissing && run.onlyArchived())
                .flatMap(run -> Stream.ofNullable(run.result()))
                .forEach(run -> expired.add(run.experiment()));
        expired.forEach(name -> drawnHere.computeIfAbsent(name, absent -> {
            Experiment experiment = new Experiment(name);
            included.getOrDefault(name, List.of()).stream()
                    .filter(run -> run.status() != RunStatus.RUNNING)
                    .forEach(experiment::accept);
            return experiment.conclusions();
        }));
        Map<String, Conclusion> all = new LinkedHashMap<>(published);
        drawnHere.values().forEach(drawn -> drawn.forEach(one -> all.putIfAbsent(one.id(), one)));
        return all;
    }

    private Map<String, List<RunResult>> includedByExperiment() {
        Map<String, List<RunResult>> included = new HashMap<>();
        runs.values().stream()
                .filter(run -> !run.excluded())
                .flatMap(run -> Stream.ofNullable(run.result()))
                .forEach(run -> included.computeIfAbsent(run.experiment(), absent -> new ArrayList<>())
                        .add(run));
        return included;
    }
}
