package dev.pgtremor.core.runs;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.pgtremor.core.causes.Blame;
import dev.pgtremor.core.detection.Detection;
import dev.pgtremor.core.detection.RunClock;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.spikes.Episode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The analysis of one run. The spike job, {@code run} and {@code analyze} all host this class.
 *
 * <p>What it returns is a pure function of the run's events in order, also when it was stored with the codec (as an
 * {@link AnalysisState}) and read back in between. A snapshot's version is the sequence number of the event that brought it about.
 */
@JsonDeserialize(using = StateReader.class)
public final class RunAnalysis {
    private final Event first;
    private final Detectors detectors;
    private final ResultBuilder result = new ResultBuilder();
    private final RunClock clock = new RunClock();
    private final Episodes episodes = new Episodes();

    /** By id. The run's end closes them all, even those of a detector that has been switched off. */
    private final Map<String, Finding> openFindings = new TreeMap<>();

    private long nextSeq;
    private boolean ended;

    /** Begins a run. Its first event must be its start, and must then be passed to {@link #accept} like any other. */
    public RunAnalysis(Event first) {
        this(first, Detectors.ALL);
    }

    RunAnalysis(Event first, List<Detectors.Member> members) {
        if (!(first.data() instanceof RunStart)) {
            throw new IllegalArgumentException("a run begins with a start event");
        }
        this.first = first;
        detectors = new Detectors(members);
    }

    RunAnalysis(AnalysisState state, List<Detectors.Member> members, Detectors.Binder binder) {
        this(state.first(), members);
        nextSeq = state.nextSeq();
        ended = state.ended();
        result.restore(state.result());
        clock.restore(state.clock());
        episodes.restore(state.episodes());
        detectors.restore(state.detectors(), start(), binder);
        state.openFindings().forEach(finding -> openFindings.put(finding.id(), finding));
    }

    /** What storing it and reading it back would give, but without the JSON. */
    public RunAnalysis copy() {
        return new RunAnalysis(state(), detectors.members, (json, type) -> {
            throw new IllegalStateException("a state that was never stored holds no JSON");
        });
    }

    @JsonValue
    AnalysisState state() {
        return new AnalysisState(
                AnalysisState.VERSION,
                first,
                nextSeq,
                ended,
                result.state(),
                clock.state(),
                episodes.state(),
                detectors.state(),
                List.copyOf(openFindings.values()));
    }

    public List<Snapshot> accept(Event event) {
        if (ended) {
            return List.of();
        }
        nextSeq = event.seq() + 1;
        // The sum of joined sources is for drawing. It is late and smoothed, and each source is judged on its own.
        if (event.source().equals(Event.COMBINED)) {
            return List.of();
        }
        int stagesBefore = result.stages();
        result.add(event.source(), event.data());
        RunContext run = context();
        List<Snapshot> changed = new ArrayList<>();
        if (event.data() instanceof Interval interval) {
            clock.add(interval, event.timeMs(), start().origin());
        } else {
            episodes.observe(event, run).forEach(entry -> publish(finding(entry), changed));
        }
        detectors.forEvent(event, run, (origin, detector) -> {
            for (Detection found : detector.accept(event, run)) {
                report(origin, found, changed);
            }
        });
        if (event.data() instanceof RunStart || result.stages() > stagesBefore) {
            changed.add(running());
        } else if (event.data() instanceof RunEnd) {
            changed.addAll(ending(event.seq()));
            ended = true;
        }
        return changed;
    }

    public boolean ended() {
        return ended;
    }

    /** The run so far. */
    public RunResult running() {
        return result.build(first, start(), nextSeq - 1, RunStatus.RUNNING, 0);
    }

    /** How the run and its open findings stand if no further event comes. Changes nothing, in case one does. */
    public List<Snapshot> cutShort() {
        return ended ? List.of() : ending(nextSeq);
    }

    /** Passes on one warning for each detector or cause rule that has failed since the last call. */
    public void drainWarnings(Consumer<String> warnings) {
        Consumer<String> named = warning -> warnings.accept("run " + first.run() + ": " + warning);
        detectors.isolation.drainWarnings(named);
        episodes.samples.drainWarnings(named);
    }

    private void report(String origin, Detection found, List<Snapshot> changed) {
        if (!(found instanceof Episode episode)) {
            publish(finding(origin, found, null), changed);
            return;
        }
        Episodes.Entry before = episodes.find(origin, episode);
        Episodes.Entry entry = episodes.update(origin, episode, context());
        if (entry.suppressed()) {
            return;
        }
        result.addStall(episode.open() ? 0 : episode.stalledS());
        Finding finding = finding(entry);
        AtomicBoolean absorbed = new AtomicBoolean();
        detectors.forEach(
                (other, detector) -> absorbed.compareAndSet(false, detector.absorbs(finding, episode.better())));
        if (!absorbed.get()) {
            publish(finding, changed);
            return;
        }
        episodes.suppress(entry);
        if (before != null) {
            publish(finding(before).withdrawn(), changed);
        }
    }

    private void publish(Finding finding, List<Snapshot> changed) {
        changed.add(finding);
        openFindings.compute(finding.id(), (id, before) -> finding.state() == Finding.State.OPEN ? finding : null);
    }

    private List<Snapshot> ending(long version) {
        RunContext run = context();
        Map<String, Finding> closed = new TreeMap<>(openFindings);
        DoubleAdder stalledS = new DoubleAdder();
        detectors.forEach((origin, detector) -> {
            for (Detection found : detector.ending(run)) {
                Blame blame = null;
                if (found instanceof Episode episode) {
                    Episodes.Entry entry = episodes.preview(origin, episode, run);
                    if (entry.suppressed()) {
                        continue;
                    }
                    blame = entry.blame();
                    stalledS.add(episode.stalledS());
                }
                Finding finding = finding(origin, found, blame);
                closed.put(finding.id(), finding);
            }
        });
        List<Snapshot> last = new ArrayList<>();
        closed.values()
                .forEach(finding ->
                        last.add(finding.stamped(version, finding.timeMs()).withdrawn()));
        boolean clientsLost = closed.values().stream().anyMatch(finding -> finding.kind() == Finding.Kind.CLIENTS_LOST);
        RunStatus status = clientsLost ? RunStatus.ABORTED : result.finalStatus();
        last.add(result.build(first, start(), version, status, stalledS.sum()));
        return last;
    }

    private Finding finding(Episodes.Entry entry) {
        return finding(entry.detector(), entry.episode(), entry.blame());
    }

    private Finding finding(String origin, Detection found, @Nullable Blame blame) {
        Double speed = start().origin().speed();
        String id = found.kind().label();
        long timeMs = found.fromS() == 0 ? first.timeMs() : clock.epochMs(found.fromS());
        if (found instanceof Episode episode) {
            id = origin + "." + Math.round(episode.fromS() * 1000);
            timeMs = speed == null ? episode.timeMs() : first.timeMs() + Math.round(episode.fromS() * 1000 / speed);
        }
        return new Finding(
                first.run() + "." + id,
                nextSeq - 1,
                found.open() ? Finding.State.OPEN : Finding.State.CLOSED,
                found.kind(),
                first.experiment(),
                first.variant(),
                first.run(),
                timeMs,
                timeMs + Math.round((found.toS() - found.fromS()) * 1000 / requireNonNullElse(speed, 1.0)),
                found.fromS(),
                found.toS(),
                found instanceof Episode episode ? episode.pauseMs() : null,
                blame == null ? null : blame.cause(),
                found.message() + (blame == null || blame.evidence().isEmpty() ? "" : "; " + blame.evidence()));
    }

    private RunContext context() {
        return new RunContext(start(), clock, () -> result.workload(start()));
    }

    private RunStart start() {
        return (RunStart) first.data();
    }
}
