package dev.pgtremor.jobs;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.experiments.Bulletin;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.experiments.IncrementalAnalysis;
import dev.pgtremor.core.experiments.Retirement;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Snapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;

/** Applies changes to the current key's experiment, and sends the conclusions that are new, changed or withdrawn. */
final class ExperimentUpdates {
    /** A rebuild asks for the conclusions first and then replays every run. This is ample time for that. */
    private static final Duration REBUILD = Duration.ofDays(1);

    /**
     * One record of the runs topic.
     *
     * @param snapshot a run's result or an exclusion; null if the run is to be deleted
     */
    record Change(Incoming record, String run, @Nullable Snapshot snapshot) {}

    private final ExperimentStore store;
    private final Consumer<Outgoing> out;
    private final Counter batches;
    private final Counter conclusionsSent;
    private final Counter recordsRejected;
    private final Counter runsRetired;

    ExperimentUpdates(ExperimentStore store, MetricGroup metrics, Consumer<Outgoing> out) {
        this.store = store;
        this.out = out;
        batches = metrics.counter("batches");
        conclusionsSent = metrics.counter("conclusions");
        recordsRejected = metrics.counter("rejected");
        runsRetired = metrics.counter("retiredRuns");
    }

    /** The changes are all quiet, or none is. One that cannot be analysed is rejected, and the others take effect. */
    void apply(String name, List<Change> batch) throws Exception {
        ExperimentHeader header = store.header();
        Experiment experiment = store.load(name);
        Change last = batch.get(batch.size() - 1);
        boolean quiet = last.record().quiet();
        boolean repeated = false;
        long version = header.version();
        IncrementalAnalysis.Update update;
        try {
            IncrementalAnalysis analysis = new IncrementalAnalysis(experiment, header.retired(), header.rebuilding());
            for (Change change : batch) {
                version = Math.max(version + 1, change.record().publishedMs());
                if (change.snapshot() == null) {
                    experiment.forget(change.run());
                } else {
                    repeated |= experiment.knows(change.snapshot());
                    experiment.accept(change.snapshot());
                }
            }
            update = analysis.redraw();
        } catch (RuntimeException e) {
            // Nothing has been stored yet, so halving the batch finds the record at fault.
            if (batch.size() == 1) {
                reject(last.record(), "it cannot be analysed: " + Failure.reason(e));
            } else {
                apply(name, batch.subList(0, batch.size() / 2));
                apply(name, batch.subList(batch.size() / 2, batch.size()));
            }
            return;
        }
        batches.inc();
        store.save(header.after(version, experiment, header.retired()), experiment);
        long timeMs = last.snapshot() instanceof RunResult run
                ? run.endMs()
                : last.record().publishedMs();
        for (Conclusion changed : changed(update, timeMs, version)) {
            send(changed, quiet);
            // A finding about a run that is no longer kept cannot come back.
            if (changed instanceof Finding finding && finding.run() != null && !experiment.keeps(finding.run())) {
                store.conclusions.remove(finding.id());
            }
        }
        if (repeated && !quiet) {
            repeatOpenFindings(version);
        }
    }

    /** Sends all conclusions again as they are, and alerts no one. */
    void retell(String name, long publishedMs) throws Exception {
        retire(name);
        store.save(store.header().rebuildingUntil(publishedMs + REBUILD.toMillis()), store.load(name));
        for (Conclusion conclusion : store.allConclusions()) {
            send(conclusion, true);
        }
    }

    /** Drops the runs of old revisions. Their series stay in the sinks as they are. */
    void retire(String name) throws Exception {
        ExperimentHeader header = store.header();
        if (header.rebuilding()) {
            return;
        }
        Experiment experiment = store.load(name);
        Retirement retirement = Retirement.of(experiment, header.retired());
        store.save(header.after(header.version() + 1, experiment, retirement.retired()), experiment);
        closeAndForget(store.conclusions(retirement.conclusions()), header.version() + 1);
        runsRetired.inc(retirement.runs().size());
    }

    /** Drops the whole experiment. Its series and verdicts stay in the sinks as they are. */
    void forget() throws Exception {
        long version = store.header().version() + 1;
        closeAndForget(store.allConclusions(), version);
        store.clear();
    }

    void reject(Incoming record, String reason) {
        recordsRejected.inc();
        out.accept(record.rejected(reason));
    }

    private List<Conclusion> changed(IncrementalAnalysis.Update update, long timeMs, long version) throws Exception {
        List<Conclusion> earlier = store.conclusions(update.reconsidered());
        for (Conclusion conclusion : List.copyOf(earlier)) {
            if (conclusion instanceof HistorySnapshot history) {
                earlier.addAll(store.conclusions(ids(history.findings())));
            }
        }
        // A history's finding may also be one that was withdrawn before its last snapshot.
        earlier.addAll(store.conclusions(ids(update.holding())));
        Map<String, Long> firstDrawnMs = new HashMap<>();
        update.holding().forEach(drawn -> firstDrawnMs.put(drawn.id(), drawn.timeMs() > 0 ? drawn.timeMs() : timeMs));
        earlier.forEach(told -> firstDrawnMs.put(told.id(), told.timeMs()));
        List<Conclusion> changed = new ArrayList<>(new Bulletin(earlier).update(update.holding(), timeMs, version));
        changed.replaceAll(each -> each.stamped(version, firstDrawnMs.getOrDefault(each.id(), timeMs)));
        return changed;
    }

    /** A replay that is to alert changes nothing if a quiet one came before it. Receivers ignore a finding that they know. */
    private void repeatOpenFindings(long version) throws Exception {
        for (Conclusion told : store.allConclusions()) {
            if (isOpenFinding(told) && told.version() < version) {
                send(told.stamped(version, told.timeMs()), false);
            }
        }
    }

    /** Nothing could close these findings later, and their alerts would fire for ever. */
    private void closeAndForget(List<Conclusion> conclusions, long version) throws Exception {
        for (Conclusion told : conclusions) {
            if (isOpenFinding(told)) {
                send(told.withdrawn().stamped(version, told.timeMs()), false);
            }
            store.conclusions.remove(told.id());
        }
    }

    private void send(Conclusion conclusion, boolean quiet) throws Exception {
        store.conclusions.put(conclusion.id(), conclusion);
        conclusionsSent.inc();
        out.accept(Abridged.toFit(conclusion, quiet));
    }

    private static boolean isOpenFinding(Conclusion conclusion) {
        return conclusion instanceof Finding finding && finding.state() == Finding.State.OPEN;
    }

    private static List<String> ids(List<? extends Conclusion> conclusions) {
        return conclusions.stream().map(Conclusion::id).toList();
    }
}
