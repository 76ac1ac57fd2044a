package dev.pgtremor.jobs;

import static java.util.Objects.requireNonNull;

import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.history.Timeline;
import dev.pgtremor.core.results.Conclusion;
import dev.pgtremor.core.results.Note;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.jobs.ExperimentUpdates.Change;
import dev.pgtremor.transport.Order;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Hosts each experiment's analysis, and decides when it is updated.
 *
 * <p>A verdict rests on all its points, so drawing it after every record of a replay would take quadratic time, here and in
 * the sinks. Records of a large experiment that come in quick succession are therefore applied as one batch, after a wait
 * that grows with the experiment. Every batch is applied before a checkpoint's barrier: none is ever part of the state, and
 * a committed offset still means that its conclusions were sent.
 *
 * <p>Batches also end by the records' own timestamps, so a restored job repeats what it sent before it failed. Only
 * within a burst can it end a batch elsewhere than it did.
 */
@SuppressWarnings("NullAway.Init") // Flink serialises the operator, and then calls open
final class FluctuationOperator extends AbstractStreamOperator<Outgoing>
        implements OneInputStreamOperator<Incoming, Outgoing>, Triggerable<String, VoidNamespace> {
    private static final long serialVersionUID = 2;

    /** An experiment that rests this long is over. A replay of its archives brings it back. */
    static final Duration FORGOTTEN_AFTER = Duration.ofDays(90);

    /** A replay's runs come in any order, so old revisions are retired only after this long without a burst. */
    static final Duration RETIRED_AFTER = Duration.ofSeconds(10);

    /** An experiment with no more runs than this is updated at every record, which takes about a millisecond. */
    private static final int MOST_RUNS_UNBATCHED = 32;

    /** An update takes up to a tenth of this for each stored run, which leaves most of the time to other experiments. */
    private static final double WAIT_MS_PER_RUN = 0.5;

    private static final long LEAST_WAIT_MS = 50;

    /** Records that wait to be applied, and the orders to be passed on after them. */
    private record Batch(List<Change> changes, List<Order> deletions, Future<?> timer) {}

    private transient ExperimentStore store;
    private transient ExperimentUpdates updates;
    private transient Map<String, Batch> batches;
    private transient Map<String, Future<?>> retirements;
    private transient InternalTimerService<VoidNamespace> timers;
    private transient Counter recordsRead;

    /** When the current experiment is forgotten, which is the time of its one stored timer. */
    private transient ValueState<Long> forgottenMs;

    /** A job without a checkpoint has nothing to repeat, so it batches all that was published before this time. */
    private transient long backlogUntilMs;

    @Override
    public void initializeState(StateInitializationContext context) {
        backlogUntilMs = context.isRestored() ? 0 : nowMs();
    }

    @Override
    public void open() {
        MetricGroup metrics = getMetricGroup().addGroup("pgtremor");
        recordsRead = metrics.counter("records");
        store = new ExperimentStore(getRuntimeContext());
        updates = new ExperimentUpdates(store, metrics, this::emit);
        batches = new HashMap<>();
        retirements = new HashMap<>();
        forgottenMs = getRuntimeContext().getState(new ValueStateDescriptor<>("forgotten", Types.LONG));
        // The name under which a process function's timers are stored, as those of state version 1 were.
        timers = getInternalTimerService("user-timers", VoidNamespaceSerializer.INSTANCE, this);
    }

    @Override
    public void processElement(StreamRecord<Incoming> element) throws Exception {
        Incoming record = element.getValue();
        recordsRead.inc();
        try {
            if (record.order()) {
                obey(Codec.decode(record.value(), Order.class), record);
                return;
            }
            Snapshot snapshot = Codec.decode(record.value(), Snapshot.class);
            if (snapshot instanceof Conclusion || !snapshot.experiment().equals(record.key())) {
                updates.reject(record, "it is no run of the experiment that its key names");
                return;
            }
            if (snapshot instanceof Note) {
                // The sinks read notes from this topic themselves, and no conclusion depends on one.
                return;
            }
            batchFor(record).changes().add(new Change(record, snapshot.id(), snapshot));
            applyIfDue(record);
        } catch (UnreadableException e) {
            updates.reject(record, e.reason());
        }
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpoint) throws Exception {
        finish();
    }

    @Override
    public void finish() throws Exception {
        for (String experiment : List.copyOf(batches.keySet())) {
            apply(experiment);
        }
    }

    @Override
    public void onProcessingTime(InternalTimer<String, VoidNamespace> timer) throws Exception {
        if (!batches.containsKey(timer.getKey())) {
            updates.forget();
            forgottenMs.clear();
        }
    }

    @Override
    public void onEventTime(InternalTimer<String, VoidNamespace> timer) {
        throw new IllegalStateException("this job sets no event-time timer");
    }

    private void obey(Order order, Incoming record) throws Exception {
        switch (order.kind()) {
            case DELETE -> {
                Batch batch = batchFor(record);
                batch.changes().add(new Change(record, order.subject(), null));
                batch.deletions().add(order);
                applyIfDue(record);
            }
            case RETELL -> {
                apply(record.key());
                updates.retell(record.key(), record.publishedMs());
                postponeForgetting();
            }
            default -> updates.reject(record, "this order is for the spike job");
        }
    }

    /** The batch that the record joins. One that it does not fit into is applied first. */
    private Batch batchFor(Incoming record) throws Exception {
        String experiment = record.key();
        Batch waiting = batches.get(experiment);
        if (waiting != null) {
            Incoming first = waiting.changes().get(0).record();
            if (first.quiet() != record.quiet()
                    || first.order() != record.order()
                    || waited(first.publishedMs(), record)) {
                apply(experiment);
            }
        }
        if (!batches.containsKey(experiment)) {
            Future<?> timer = getProcessingTimeService().registerTimer(nowMs() + waitMs(), due -> apply(experiment));
            batches.put(experiment, new Batch(new ArrayList<>(), new ArrayList<>(), timer));
        }
        return requireNonNull(batches.get(experiment));
    }

    private void applyIfDue(Incoming record) throws Exception {
        ExperimentHeader header = store.header();
        if (header.runs() <= MOST_RUNS_UNBATCHED || waited(header.version(), record)) {
            apply(record.key());
        }
    }

    private boolean waited(long sinceMs, Incoming record) throws Exception {
        return record.publishedMs() >= backlogUntilMs && record.publishedMs() - sinceMs >= waitMs();
    }

    private long waitMs() throws Exception {
        return Math.max(LEAST_WAIT_MS, Math.round(store.header().runs() * WAIT_MS_PER_RUN));
    }

    private void apply(String experiment) throws Exception {
        Batch batch = batches.remove(experiment);
        if (batch == null) {
            return;
        }
        batch.timer().cancel(false);
        setCurrentKey(experiment);
        updates.apply(experiment, batch.changes());
        batch.deletions().stream().flatMap(Outgoing::behindAllFindings).forEach(this::emit);
        postponeForgetting();
        ExperimentHeader header = store.header();
        if ((header.runs() > Timeline.KEPT_REVISIONS || !header.retired().isEmpty())
                && (batch.changes().size() > 1 || !retirements.containsKey(experiment))) {
            scheduleRetirement(experiment);
        }
    }

    /** The timer is not stored. After a restore, the experiment's next record sets it again. */
    private void scheduleRetirement(String experiment) {
        Future<?> timer = getProcessingTimeService().registerTimer(nowMs() + RETIRED_AFTER.toMillis(), due -> {
            retirements.remove(experiment);
            if (!batches.containsKey(experiment)) {
                setCurrentKey(experiment);
                updates.retire(experiment);
            }
        });
        Future<?> earlier = retirements.put(experiment, timer);
        if (earlier != null) {
            earlier.cancel(false);
        }
    }

    private void postponeForgetting() throws Exception {
        Long before = forgottenMs.value();
        if (before != null) {
            timers.deleteProcessingTimeTimer(VoidNamespace.INSTANCE, before);
        }
        long dueMs = nowMs() + FORGOTTEN_AFTER.toMillis();
        timers.registerProcessingTimeTimer(VoidNamespace.INSTANCE, dueMs);
        forgottenMs.update(dueMs);
    }

    private void emit(Outgoing record) {
        output.collect(new StreamRecord<>(record));
    }

    private long nowMs() {
        return getProcessingTimeService().getCurrentProcessingTime();
    }
}
