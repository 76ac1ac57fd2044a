package dev.pgtremor.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.experiments.Bulletin;
import dev.pgtremor.core.experiments.Experiment;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.verdicts.Rules;
import java.io.IOException;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/**
 * Hosts each experiment's analysis: after every word about a run it draws all conclusions anew, and emits those that
 * changed. An experiment's records share a partition, so after a restore it emits the same again, versions included.
 */
final class FluctuationOperator extends KeyedProcessFunction<String, Incoming, Outgoing> {
    private static final long serialVersionUID = 1;

    private transient @Nullable ValueState<ExperimentState> stored;

    @Override
    public void open(OpenContext context) {
        stored = getRuntimeContext()
                .getState(new ValueStateDescriptor<>("experiment", new StateSerializer<>(ExperimentState.class)));
    }

    @Override
    public void processElement(Incoming record, Context context, Collector<Outgoing> out) throws IOException {
        Snapshot snapshot;
        try {
            snapshot = Codec.decode(record.value(), Snapshot.class);
        } catch (UnreadableException e) {
            out.collect(record.rejected(e.reason()));
            return;
        }
        if (snapshot instanceof Conclusion || !snapshot.experiment().equals(record.key())) {
            out.collect(record.rejected("it is no run of the experiment that its key names"));
            return;
        }
        ExperimentState state = requireNonNullElse(
                requireNonNull(stored).value(), new ExperimentState(new Experiment(record.key()), new Bulletin()));
        // A replay that is to alert changes nothing if a quiet one came before it. Receivers that know a finding ignore
        // it.
        boolean retell = !record.quiet() && state.experiment().knows(snapshot);
        state.experiment().accept(snapshot);
        long timeMs = snapshot instanceof RunResult run ? run.endMs() : record.publishedMs();
        state.bulletin()
                .update(state.experiment().conclusions(Rules.USUAL), timeMs, record.publishedMs())
                .forEach(changed -> out.collect(Outgoing.of(changed, record.quiet())));
        if (retell) {
            state.bulletin().retell().forEach(finding -> out.collect(Outgoing.of(finding, false)));
        }
        state.bulletin().forgetAllBut(state.experiment()::keeps);
        requireNonNull(stored).update(state);
    }
}
