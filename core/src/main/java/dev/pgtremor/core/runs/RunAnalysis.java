package dev.pgtremor.core.runs;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import dev.pgtremor.core.causes.Blame;
import dev.pgtremor.core.detection.Detection;
import dev.pgtremor.core.detection.RunClock;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.recurrence.Recurrence;
import dev.pgtremor.core.recurrence.Recurrences;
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
import java.util.stream.Stream;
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
    private final Recurrences recurrences;
    private final RunContext run;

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
        recurrences = new Recurrences(first.run());
        run = new RunContext(start(), clock, () -> result.workload(start()));
    }

    RunAnalysis(AnalysisState state, List<Detectors.Member> members, Detectors.Binder binder) {
        this(state.first(), members);
        nextSeq = state.nextSeq();
        ended = state.ended();
        result.restore(state.result());
        clock.restore(state.clock());
        episodes.restore(state.episodes());
        recurrences.restore(state.recurrences());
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
                recurrences.state(),
                List.copyOf(openFindings.values()));
    }

    public List<Snapshot> accept(Event recorded) {
        if (ended) {
            return List.of();
        }
        Event event = start().labels().block() == null ? recorded : withoutTurns(recorded);
        nextSeq = event.seq() + 1;
        // The sum of joined sources is for drawing. It is late and smoothed, and each source is judged on its own.
        if (event.source().equals(Event.COMBINED)) {
            return List.of();
        }
        int stagesBefore = result.stages();
        result.add(event.source(), event.data());
        List<Snapshot> changed = new ArrayList<>();
        if (event.data() instanceof Interval interval) {
            clock.add(interval, event.timeMs(), start().origin());
        }
        for (Episodes.Entry entry : episodes.observe(event, run)) {
            sorted(recurrences, finding(entry), entry.episode()).forEach(one -> publish(one, changed));
        }
        detectors.forEvent(event, run, (origin, detector) -> {
            for (Detection found : detector.accept(event, run)) {
                report(origin, found, changed);
            }
        });
        if (event.data() instanceof Interval interval && event.source().equals(Event.CLIENT)) {
            recurrences.accept(interval).forEach(pattern -> publish(finding("", pattern, null), changed));
        }
        if (event.data() instanceof RunStart || result.stages() > stagesBefore) {
            changed.add(running());
        } else if (event.data() instanceof RunEnd) {
            changed.addAll(ending(event.seq(), changed));
            ended = true;
        }
        return changed;
    }

    /** A side of a block is stopped for half of the time, by design, and that explains nothing. */
    private static Event withoutTurns(Event event) {
        if (!(event.data() instanceof HostSample sample)) {
            return event;
        }
        Map<String, Double> values = new TreeMap<>(sample.values());
        values.keySet().removeIf(name -> name.endsWith("_stopped_pct"));
        return new Event(
                event.run(),
                event.seq(),
                event.timeMs(),
                event.source(),
                event.experiment(),
                event.variant(),
                new HostSample(values, sample.culprits()));
    }

    public boolean ended() {
        return ended;
    }

    /** The run so far. */
    public RunResult running() {
        return result.build(first, start(), nextSeq - 1, RunStatus.RUNNING, 0, List.of());
    }

    /** How the run and its open findings stand if no further event comes. Changes nothing, in case one does. */
    public List<Snapshot> cutShort() {
        return ended ? List.of() : ending(nextSeq, List.of());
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
        Episodes.Entry entry = episodes.update(origin, episode, run);
        if (entry.suppressed()) {
            return;
        }
        result.addStall(episode.open() ? 0 : episode.stalledS());
        Finding finding = finding(entry);
        AtomicBoolean absorbed = new AtomicBoolean();
        detectors.forEach(
                (other, detector) -> absorbed.compareAndSet(false, detector.absorbs(finding, episode.better())));
        if (!absorbed.get()) {
            sorted(recurrences, finding, episode).forEach(one -> publish(one, changed));
            return;
        }
        episodes.suppress(entry);
        if (before != null) {
            sorted(recurrences, finding(before).withdrawn(), before.episode()).forEach(one -> publish(one, changed));
        }
    }

    /** An episode's finding with its place in a pattern, and the other findings that it changes. */
    private List<Finding> sorted(Recurrences patterns, Finding finding, Episode episode) {
        Recurrences.Sorted sorted = patterns.sort(finding, episode, clock.elapsedS());
        return Stream.concat(
                        sorted.findings().stream().map(one -> one.stamped(nextSeq - 1, one.timeMs())),
                        sorted.patterns().stream().map(pattern -> finding("", pattern, null)))
                .toList();
    }

    /** One event gives one version of a finding, which is its last. */
    private void publish(Finding finding, List<Snapshot> changed) {
        changed.removeIf(earlier -> earlier.id().equals(finding.id()));
        changed.add(finding);
        openFindings.compute(finding.id(), (id, before) -> finding.state() == Finding.State.OPEN ? finding : null);
    }

    /** {@code told} is what the detectors made of the last event. */
    private List<Snapshot> ending(long version, List<Snapshot> told) {
        Map<String, Finding> closed = new TreeMap<>(openFindings);
        DoubleAdder stalledS = new DoubleAdder();
        Recurrences patterns = new Recurrences(first.run());
        patterns.restore(recurrences.state());
        detectors.forEach((origin, detector) -> {
            for (Detection found : detector.ending(run)) {
                List<Finding> findings = List.of(finding(origin, found, null));
                if (found instanceof Episode episode) {
                    Episodes.Entry entry = episodes.preview(origin, episode, run);
                    findings = entry.suppressed() ? List.of() : sorted(patterns, finding(entry), episode);
                    stalledS.add(entry.suppressed() ? 0 : episode.stalledS());
                }
                findings.forEach(finding -> closed.put(finding.id(), finding));
            }
        });
        patterns.ending(clock.elapsedS()).stream()
                .map(pattern -> finding("", pattern, null))
                .forEach(whole -> closed.put(whole.id(), whole));
        List<Snapshot> last = new ArrayList<>();
        closed.values()
                .forEach(finding ->
                        last.add(finding.stamped(version, finding.timeMs()).withdrawn()));
        boolean clientsLost = closed.values().stream().anyMatch(finding -> finding.kind() == Finding.Kind.CLIENTS_LOST);
        RunStatus status = clientsLost ? RunStatus.ABORTED : result.finalStatus();
        told.stream()
                .filter(Finding.class::isInstance)
                .map(Finding.class::cast)
                .forEach(finding -> closed.putIfAbsent(finding.id(), finding));
        last.add(result.build(first, start(), version, status, stalledS.sum(), closed.values()));
        return last;
    }

    private Finding finding(Episodes.Entry entry) {
        Blame blame = entry.blame();
        return finding(entry.detector(), entry.episode(), blame)
                .withEvidence(blame == null ? null : blame.culprit(), entry.log())
                .withFunctions(entry.risers());
    }

    private Finding finding(String origin, Detection found, @Nullable Blame blame) {
        Double speed = start().origin().speed();
        Recurrence pattern = found instanceof Recurrence recurrence ? recurrence : null;
        String id = pattern == null ? found.kind().label() : pattern.name();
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
                pattern != null ? pattern.cause() : blame == null ? null : blame.cause(),
                found.message() + (blame == null || blame.evidence().isEmpty() ? "" : "; " + blame.evidence()),
                null,
                pattern == null ? null : pattern.count(),
                pattern == null ? null : pattern.periodS(),
                pattern == null ? null : pattern.lostPct(),
                pattern == null ? null : pattern.partKinds(),
                found.culprit(),
                null,
                null);
    }

    private RunStart start() {
        return (RunStart) first.data();
    }
}
