package dev.pgtremor.jobs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.codec.Codec;
import dev.pgtremor.core.codec.UnreadableException;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.runs.RunAnalysis;
import dev.pgtremor.transport.Order;
import dev.pgtremor.transport.Rejection;
import dev.pgtremor.transport.Topic;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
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
 * holds until the run's state expires; after that, sending it again from 0 gives the same output again.
 */
final class SpikeOperator extends KeyedProcessFunction<String, Incoming, Outgoing> {
    private static final long serialVersionUID = 1;

    private static final Logger LOG = LoggerFactory.getLogger(SpikeOperator.class);

    /** Many missed heartbeats. */
    static final Duration LOST_AFTER = Duration.ofMinutes(1);

    /** As long as the topics keep their records. */
    static final Duration FORGOTTEN_AFTER = Topic.TELEMETRY.retention();

    /** Of a run that has ended, the state only spares the work of analysing a publisher's repeat. */
    static final Duration ENDED_FORGOTTEN_AFTER = Duration.ofMinutes(5);

    private transient @Nullable ValueState<RunState> stored;

    /** When this instance first saw the clock. Silence before that may be the job's own absence. */
    private transient long awakeMs;

    @Override
    public void open(OpenContext context) {
        stored = getRuntimeContext().getState(new ValueStateDescriptor<>("run", new StateSerializer<>(RunState.class)));
    }

    @Override
    public void processElement(Incoming record, Context context, Collector<Outgoing> out) throws IOException {
        long nowMs = now(context.timerService());
        if (record.seq() < 0) {
            out.collect(record.rejected("it lacks the headers run and seq"));
            return;
        }
        RunState run = requireNonNullElseGet(requireNonNull(stored).value(), RunState::new);
        if (record.order()) {
            obey(record, run, context.timerService(), out);
            return;
        }
        if (record.epoch() > run.epoch && record.seq() == 0) {
            run.epoch = record.epoch();
            run.nextSeq = 0;
            run.lost = false;
            run.analysis = null;
        }
        if (record.epoch() != run.epoch || record.seq() != run.nextSeq) {
            return;
        }
        run.nextSeq++;
        run.heardMs = nowMs;
        run.quiet = record.quiet();
        analyse(record, run, out);
        if (run.timerMs == 0 || run.timerMs > nowMs + LOST_AFTER.toMillis()) {
            wakeAt(nowMs + LOST_AFTER.toMillis(), run, context.timerService());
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
        RunAnalysis analysis = run.analysis;
        long lostMs = Math.max(run.heardMs, awakeMs) + LOST_AFTER.toMillis();
        long forgottenMs = run.heardMs + (run.analysis == null ? ENDED_FORGOTTEN_AFTER : FORGOTTEN_AFTER).toMillis();
        if (nowMs >= lostMs) {
            giveUp(run, out);
        }
        boolean going = analysis != null && !run.lost;
        if (!going && nowMs >= forgottenMs) {
            requireNonNull(stored).clear();
            return;
        }
        wakeAt(going ? lostMs : forgottenMs, run, context.timerService());
        requireNonNull(stored).update(run);
    }

    private void obey(Incoming record, RunState run, TimerService timers, Collector<Outgoing> out) throws IOException {
        Order order;
        try {
            order = Codec.decode(record.value(), Order.class);
        } catch (UnreadableException e) {
            out.collect(record.rejected(e.reason()));
            return;
        }
        if (order.kind() == Order.Kind.DELETE) {
            // Its open findings are closed first, or their alerts would never end.
            giveUp(run, out);
            out.collect(Outgoing.toExperiment(order));
            timers.deleteProcessingTimeTimer(run.timerMs);
            requireNonNull(stored).clear();
        } else if (order.kind() != Order.Kind.ABANDON) {
            out.collect(record.rejected("this order is for the fluctuation job"));
        } else if (run.analysis != null && record.epoch() == run.epoch && record.seq() == run.nextSeq) {
            // Under another number, the job has heard more of the run than this archive holds.
            giveUp(run, out);
            requireNonNull(stored).update(run);
        }
    }

    private static void giveUp(RunState run, Collector<Outgoing> out) {
        RunAnalysis analysis = run.analysis;
        if (analysis == null || run.lost) {
            return;
        }
        run.lost = true;
        List<Outgoing> last;
        try {
            last = outgoing(analysis.cutShort(), run);
        } catch (RuntimeException e) {
            last = List.of(
                    Outgoing.of(new Rejection("spike job", "a lost run has no ending: " + Failure.reason(e), "")));
        }
        analysis.drainWarnings(LOG::warn);
        last.forEach(out::collect);
    }

    /** No record may fail the job: it would be read again at each restart, and hold up every run. */
    private static void analyse(Incoming record, RunState run, Collector<Outgoing> out) {
        List<Outgoing> said;
        try {
            said = outgoing(accept(Codec.decode(record.value(), Event.class), run), run);
        } catch (UnreadableException e) {
            said = List.of(record.rejected(e.reason()));
        } catch (RuntimeException e) {
            said = List.of(record.rejected("it cannot be analysed: " + Failure.reason(e)));
        }
        for (Outgoing each : said) {
            out.collect(each);
        }
    }

    private static List<Snapshot> accept(Event event, RunState run) {
        // An archive can be several joined into one file, so any start event begins a run.
        if (event.data() instanceof RunStart) {
            run.analysis = new RunAnalysis(event);
        }
        RunAnalysis analysis = run.analysis;
        if (analysis == null) {
            return List.of();
        }
        List<Snapshot> changed = new ArrayList<>(analysis.accept(event));
        analysis.drainWarnings(LOG::warn);
        if (analysis.ended()) {
            run.analysis = null;
        } else if (run.lost) {
            changed.add(analysis.running());
        }
        run.lost = false;
        return changed;
    }

    private static List<Outgoing> outgoing(List<Snapshot> snapshots, RunState run) {
        return snapshots.isEmpty()
                ? List.of()
                : snapshots.stream()
                        .map(snapshot -> Outgoing.of(snapshot, run.quiet))
                        .toList();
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
