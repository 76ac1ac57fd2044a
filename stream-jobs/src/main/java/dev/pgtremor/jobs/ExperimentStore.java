package dev.pgtremor.jobs;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Exclusion;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Snapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.State;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;

/** The keyed state of the current experiment. Each run, exclusion and conclusion is an entry of its own, by its id. */
final class ExperimentStore {
    /** The latest version of each conclusion that was sent. */
    final MapState<String, Conclusion> conclusions;

    private final ValueState<ExperimentHeader> header;
    private final MapState<String, RunResult> runs;
    private final MapState<String, Exclusion> exclusions;
    private final ValueState<ExperimentState> version1;

    ExperimentStore(RuntimeContext flink) {
        header = flink.getState(new ValueStateDescriptor<>("header", new StateSerializer<>(ExperimentHeader.class)));
        runs = map(flink, "runs", RunResult.class);
        exclusions = map(flink, "exclusions", Exclusion.class);
        conclusions = map(flink, "conclusions", Conclusion.class);
        version1 =
                flink.getState(new ValueStateDescriptor<>("experiment", new StateSerializer<>(ExperimentState.class)));
    }

    /** Call this first for a key, because it migrates an experiment that is still stored in version 1. */
    ExperimentHeader header() throws Exception {
        ExperimentState old = version1.value();
        if (old != null) {
            migrate(old.experiment(), old.bulletin());
        }
        return requireNonNullElse(header.value(), ExperimentHeader.EMPTY);
    }

    /** Changes to what this returns are stored only by {@link #save}. */
    Experiment load(String name) throws Exception {
        return Experiment.restore(name, header().memory(), runs.values(), exclusions.values());
    }

    /** Writes the entries that have changed. */
    void save(ExperimentHeader newHeader, Experiment experiment) throws Exception {
        header.update(newHeader);
        replace(runs, experiment.runs());
        replace(exclusions, experiment.exclusions());
    }

    /** Those of these conclusions that were ever sent. */
    List<Conclusion> conclusions(Collection<String> ids) throws Exception {
        List<Conclusion> found = new ArrayList<>();
        for (String id : ids) {
            Conclusion conclusion = conclusions.get(id);
            if (conclusion != null) {
                found.add(conclusion);
            }
        }
        return found;
    }

    List<Conclusion> allConclusions() throws Exception {
        List<Conclusion> all = new ArrayList<>();
        conclusions.values().forEach(all::add);
        return all;
    }

    void clear() {
        List.of(header, runs, exclusions, conclusions).forEach(State::clear);
    }

    private void migrate(ExperimentState.Runs old, ExperimentState.Told told) throws Exception {
        runs.putAll(old.runs());
        exclusions.putAll(old.exclusions());
        conclusions.putAll(told.told());
        Experiment.Memory memory = new Experiment.Memory(old.earliest(), old.latestAsBaseline(), old.droppedUpToMs());
        header.update(new ExperimentHeader(
                ExperimentHeader.STATE_VERSION, told.version(), old.runs().size(), memory, Map.of(), 0));
        version1.clear();
    }

    private static <T extends Snapshot> void replace(MapState<String, T> stored, Collection<T> wanted)
            throws Exception {
        Map<String, T> unstored = new HashMap<>();
        wanted.forEach(snapshot -> unstored.put(snapshot.id(), snapshot));
        for (Iterator<Map.Entry<String, T>> entries = stored.iterator(); entries.hasNext(); ) {
            Map.Entry<String, T> entry = entries.next();
            if (!unstored.remove(entry.getKey(), entry.getValue()) && !unstored.containsKey(entry.getKey())) {
                entries.remove();
            }
        }
        stored.putAll(unstored);
    }

    private static <T> MapState<String, T> map(RuntimeContext flink, String name, Class<T> type) {
        return flink.getMapState(
                new MapStateDescriptor<>(name, StringSerializer.INSTANCE, new StateSerializer<>(type)));
    }
}
