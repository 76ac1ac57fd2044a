package dev.pgtremor.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.runs.RunAnalysis;
import dev.pgtremor.transport.Gap;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Rejection;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Hosts each run's analysis.
 *
 * <p>It takes only a run's next sequence number, so duplicates and a publisher that starts over change nothing. That
 * holds until the run's state expires; after that, sending it again from 0 gives the same output again. A higher number
 * is a {@link Gap}. It is reported once, and the run waits until the missing event is sent again.
 *
 * <p>A replay's output is held back until the replay is whole, so one that breaks off never spoils what is stored.
 */
final class SpikeOperator extends KeyedProcessFunction<String, Incoming, Outgoing> {
    private static final long serialVersionUID = 1;

    private static final Logger LOG = LoggerFactory.getLogger(SpikeOperator.class);

    private static final String ORIGIN = "spike job";

    /** Many missed heartbeats. */
    static final Duration LOST_AFTER = Duration.ofMinutes(1);

    /** As long as the topics keep their records. */
    static final Duration FORGOTTEN_AFTER = Topic.TELEMETRY.retention();

    /** Of a run that has ended, the state only spares the work of analysing a publisher's repeat. */
    static final Duration ENDED_FORGOTTEN_AFTER = Duration.ofMinutes(5);

    private transient @Nullable ValueState<RunState> stored;
    private transient @Nullable SpikeMetrics metrics;

    /** When this instance first saw the clock. Silence before that may be the job's own absence. */
    private transient long awakeMs;

    @Override
    public void open(OpenContext context) {
        stored = getRuntimeContext().getState(new ValueStateDescriptor<>("run", new StateSerializer<>(RunState.class)));
        metrics = SpikeMetrics.in(getRuntimeContext().getMetricGroup());
    }

    @Override
    public void processElement(Incoming record, Context context, Collector<Outgoing> out) throws IOException {
        TimerService timers = context.timerService();
        long nowMs = now(timers);
        if (record.seq() < 0) {
            emit(record.rejected("it lacks the headers run and seq"), out);
            return;
        }
        RunState run = requireNonNullElseGet(requireNonNull(stored).value(), RunState::new);
        if (record.order()) {
            obey(record, run, timers, out);
            return;
        }
        if (record.epoch() > run.epoch && record.seq() == 0) {
            run.startEpoch(record.epoch());
        }
        if (!isNext(record, run, timers, out)) {
            return;
        }
        metrics().events().inc();
        run.nextSeq++;
        run.heardMs = nowMs;
        run.quiet = record.quiet();
        analyse(record, run, out);
        if (run.timerMs == 0 || run.timerMs > nowMs + LOST_AFTER.toMillis()) {
            wakeAt(nowMs + LOST_AFTER.toMillis(), run, timers);
        }
        requireNonNull(stored).update(run);
    }

    @Override
    public void onTimer(long timerMs, OnTimerContext context, Collector<Outgoing> out) throws IOException {
        long nowMs = now(context.timerService());
        RunState run = requireNonNull(stored).value();
        if (run == null) {
            return;
        }
        long lostMs = Math.max(run.heardMs, awakeMs) + LOST_AFTER.toMillis();
        if (run.analysis != null && !run.lost && nowMs >= lostMs) {
            if (run.replay()) {
                report(new Gap(context.getCurrentKey(), run.epoch, run.nextSeq), ORIGIN, out);
                requireNonNull(stored).clear();
                return;
            }
            metrics().lostRuns().inc();
            cutShort(run, out);
        }
        boolean going = run.analysis != null && !run.lost;
        long forgottenMs = run.heardMs + (run.analysis == null ? ENDED_FORGOTTEN_AFTER : FORGOTTEN_AFTER).toMillis();
        if (!going && nowMs >= forgottenMs) {
            requireNonNull(stored).clear();
            return;
        }
        wakeAt(going ? lostMs : forgottenMs, run, context.timerService());
        requireNonNull(stored).update(run);
    }

    /** Whether the record is the run's next one. If not, it is counted as a duplicate, or it shows a gap. */
    private boolean isNext(Incoming record, RunState run, TimerService timers, Collector<Outgoing> out)
            throws IOException {
        long expectedSeq = record.epoch() > run.epoch ? 0 : run.nextSeq;
        if (record.epoch() == run.epoch && record.seq() == expectedSeq) {
            return true;
        }
        if (record.epoch() < run.epoch || record.seq() <= expectedSeq) {
            metrics().duplicates().inc();
            return false;
        }
        metrics().droppedAfterGap().inc();
        if (!Objects.equals(run.reportedGaps.put(record.epoch(), expectedSeq), expectedSeq)) {
            report(new Gap(record.key(), record.epoch(), expectedSeq), record.origin(), out);
            if (run.timerMs == 0) {
                // The gap is all that is known of this run, and that must expire too.
                run.heardMs = now(timers);
                wakeAt(run.heardMs + ENDED_FORGOTTEN_AFTER.toMillis(), run, timers);
            }
            requireNonNull(stored).update(run);
        }
        return false;
    }

    private void obey(Incoming record, RunState run, TimerService timers, Collector<Outgoing> out) throws IOException {
        Order order;
        try {
            order = Codec.decode(record.value(), Order.class);
        } catch (UnreadableException e) {
            emit(record.rejected(e.reason()), out);
            return;
        }
        if (order.kind() == Order.Kind.DELETE) {
            // Its open findings are closed first, or their alerts would never end. A replay has emitted none.
            if (!run.replay()) {
                cutShort(run, out);
            }
            emit(Outgoing.toExperiment(order), out);
            timers.deleteProcessingTimeTimer(run.timerMs);
            requireNonNull(stored).clear();
        } else if (order.kind() != Order.Kind.ABANDON) {
            emit(record.rejected("this order is for the fluctuation job"), out);
        } else if (isNext(record, run, timers, out) && run.analysis != null) {
            // Under a lower number, the job has heard more of the run than this archive holds.
            cutShort(run, out);
            requireNonNull(stored).update(run);
        }
    }

    /** Ends the run as it stands. A live one keeps its analysis, in case it comes back. */
    private void cutShort(RunState run, Collector<Outgoing> out) {
        RunAnalysis analysis = run.analysis;
        if (analysis == null || run.lost) {
            return;
        }
        run.lost = true;
        run.analysis = run.replay() ? null : analysis;
        List<Outgoing> last;
        try {
            last = outgoing(analysis.cutShort(), analysis, run);
        } catch (RuntimeException e) {
            last = List.of(Outgoing.of(new Rejection(ORIGIN, "a lost run has no ending: " + Failure.reason(e), "")));
        }
        last.forEach(record -> emit(record, out));
    }

    /** No record may fail the job: it would be read again at each restart, and hold up every run. */
    private void analyse(Incoming record, RunState run, Collector<Outgoing> out) {
        List<Outgoing> said;
        try {
            said = accept(Codec.decode(record.value(), Event.class), run);
        } catch (UnreadableException e) {
            said = List.of(record.rejected(e.reason()));
        } catch (RuntimeException e) {
            said = List.of(record.rejected("it cannot be analysed: " + Failure.reason(e)));
        }
        for (Outgoing each : said) {
            emit(each, out);
        }
    }

    private List<Outgoing> accept(Event event, RunState run) {
        List<Snapshot> changed = new ArrayList<>();
        // An archive can be several joined into one file, so any start event begins a run, and ends the one before.
        if (event.data() instanceof RunStart) {
            changed.addAll(run.analysis == null || run.lost ? List.of() : run.analysis.cutShort());
            run.analysis = new RunAnalysis(event);
        }
        RunAnalysis analysis = run.analysis;
        if (analysis == null) {
            return List.of();
        }
        changed.addAll(analysis.accept(event));
        if (analysis.ended()) {
            run.analysis = null;
        } else if (run.lost) {
            changed.add(analysis.running());
        }
        run.lost = false;
        return outgoing(changed, analysis, run);
    }

    /** A live run's snapshots go out at once. A replay's go out at its end, and only the newest of each. */
    private List<Outgoing> outgoing(List<Snapshot> changed, RunAnalysis analysis, RunState run) {
        analysis.drainWarnings(warning -> {
            metrics().analysisWarnings().inc();
            LOG.warn(warning);
        });
        List<Snapshot> due = changed;
        if (run.replay()) {
            for (Snapshot snapshot : changed) {
                if (!(snapshot instanceof RunResult result && result.status() == RunStatus.RUNNING)) {
                    run.held.put(snapshot.id(), snapshot);
                }
            }
            if (run.analysis != null) {
                return List.of();
            }
            due = List.copyOf(run.held.values());
            run.held.clear();
        }
        return due.stream().map(snapshot -> Outgoing.of(snapshot, run.quiet)).toList();
    }

    private void report(Gap gap, String origin, Collector<Outgoing> out) {
        metrics().gaps().inc();
        out.collect(Outgoing.of(gap.asRejection(origin)));
    }

    private void emit(Outgoing record, Collector<Outgoing> out) {
        if (record.topic().equals(Topic.REJECTED.topicName())) {
            metrics().rejected().inc();
        } else if (record.topic().equals(Topic.FINDINGS.topicName())) {
            metrics().findings().inc();
        }
        out.collect(record);
    }

    private SpikeMetrics metrics() {
        return requireNonNull(metrics);
    }

    private static void wakeAt(long timeMs, RunState run, TimerService timers) {
        timers.deleteProcessingTimeTimer(run.timerMs);
        timers.registerProcessingTimeTimer(timeMs);
        run.timerMs = timeMs;
    }

    private long now(TimerService timers) {
        long nowMs = timers.currentProcessingTime();
        if (awakeMs == 0) {
            awakeMs = nowMs;
        }
        return nowMs;
    }
}
