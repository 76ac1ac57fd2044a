package dev.pgtremor.core.runs;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pgtremor.core.causes.Blame;
import dev.pgtremor.core.course.Attendance;
import dev.pgtremor.core.course.CheckpointCycles;
import dev.pgtremor.core.course.Remark;
import dev.pgtremor.core.course.Trend;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.spikes.Episode;
import dev.pgtremor.core.spikes.SpikeDetector;
import dev.pgtremor.core.spikes.TailDetector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The analysis of one run. The spike job, {@code run} and {@code analyze} all host this class.
 *
 * <p>What it returns is a pure function of the run's events in order, also when it was stored with the codec and read
 * back in between. A snapshot's version is the sequence number of the event that brought it about.
 */
public final class RunAnalysis {
    private static final String TAIL = ".p99";

    private final Event first;
    private final Tally tally = new Tally();
    private final Map<String, SpikeDetector> detectors = new TreeMap<>();
    private final Map<String, TailDetector> tailDetectors = new TreeMap<>();
    private final RunClock clock = new RunClock();
    private final Episodes episodes = new Episodes();
    private final Trend trend = new Trend();
    private final Attendance attendance = new Attendance();
    private final CheckpointCycles checkpoints = new CheckpointCycles();
    private int stagesTold;
    private long nextSeq;
    private boolean ended;

    /** Begins a run. Its first event must be its start, and must then be passed to {@link #accept} like any other. */
    @JsonCreator
    public RunAnalysis(@JsonProperty("first") Event first) {
        if (!(first.data() instanceof RunStart)) {
            throw new IllegalArgumentException("a run begins with a start event");
        }
        this.first = first;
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
        Payload data = event.data();
        tally.add(event.source(), data);
        List<Snapshot> changed = new ArrayList<>();
        if (data instanceof Interval interval) {
            onInterval(event, interval, changed);
        } else if (data instanceof Latencies latencies && !latencies.wholeRun()) {
            tailDetectors
                    .computeIfAbsent(event.source() + TAIL, name -> new TailDetector(start().pauseFloorMs()))
                    .accept(latencies, event.timeMs())
                    .forEach(episode -> tell(event.source() + TAIL, episode, changed));
        } else if (data instanceof ServerSample sample && clock.started()) {
            checkpoints.add(sample, clock.seconds(event.timeMs()));
        } else if (data instanceof Summary summary
                && event.source().equals(Event.CLIENT)
                && start().parameters().get("reconnect") == null) {
            Remark.connectTime(summary).ifPresent(remark -> changed.add(finding(remark, event.seq())));
        }
        if (!(data instanceof Interval)) {
            episodes.observe(event, clock, start(), this::clients)
                    .forEach(entry -> changed.add(finding(entry, event.seq())));
        }
        Optional<Remark> absence = attendance.accept(data, start().parameters());
        if (absence.isPresent()) {
            changed.add(finding(absence.get(), event.seq()));
        }
        if (data instanceof RunStart) {
            changed.add(result(event.seq(), RunStatus.RUNNING));
        } else if (data instanceof RunEnd) {
            // Only here, since a run that was cut short may yet go on, and these could not be taken back.
            Stream.concat(trend.remarks().stream(), checkpoints.ending(clock.elapsedS()).stream())
                    .forEach(remark -> changed.add(finding(remark, event.seq())));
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
        return result(nextSeq - 1, RunStatus.RUNNING);
    }

    /** How the run and its open findings stand if no further event comes. Changes nothing, in case one does. */
    public List<Snapshot> cutShort() {
        return ended ? List.of() : ending(nextSeq);
    }

    private void onInterval(Event event, Interval interval, List<Snapshot> changed) {
        clock.add(interval, event.timeMs(), start().origin());
        if (event.source().equals(Event.CLIENT)) {
            trend.add(interval);
        }
        SpikeDetector detector = detectors.get(event.source());
        if (detector == null) {
            detector = new SpikeDetector(start().pauseFloorMs());
            detectors.put(event.source(), detector);
        }
        for (Episode episode : detector.accept(interval, event.timeMs())) {
            tell(event.source(), episode, changed);
        }
        if (tally.stages() > stagesTold) {
            stagesTold = tally.stages();
            changed.add(result(event.seq(), RunStatus.RUNNING));
        }
    }

    private void tell(String detector, Episode episode, List<Snapshot> changed) {
        Episodes.Entry before = episodes.told(detector, episode);
        Episodes.Entry entry = episodes.update(detector, episode, context());
        if (entry.echo()) {
            return;
        }
        tally.addStall(episode.open() ? 0 : episode.stalledS());
        if (episode.better()) {
            trend.steppedUp();
        }
        Blame blame = entry.blame();
        if (episode.kind() == Finding.Kind.SHIFT
                && checkpoints.absorbs(blame != null && blame.cause().equals(Blame.CHECKPOINT), episode.better())) {
            episodes.silence(entry);
            if (before != null) {
                changed.add(finding(before, nextSeq - 1).withdrawn());
            }
        } else {
            changed.add(finding(entry, nextSeq - 1));
        }
    }

    private List<Snapshot> ending(long version) {
        List<Episodes.Entry> open = new ArrayList<>();
        detectors.forEach((name, detector) ->
                detector.ending().forEach(episode -> open.add(episodes.preview(name, episode, context()))));
        tailDetectors.forEach((name, detector) ->
                detector.ending().forEach(episode -> open.add(episodes.preview(name, episode, context()))));
        open.removeIf(Episodes.Entry::echo);
        List<Snapshot> last = new ArrayList<>();
        open.forEach(entry -> last.add(finding(entry, version)));
        attendance.ending(tally.workload(start())).ifPresent(remark -> last.add(finding(remark, version)));
        last.add(tally.result(
                first,
                start(),
                version,
                attendance.lostAny() ? RunStatus.ABORTED : tally.finalStatus(),
                open.stream().mapToDouble(entry -> entry.episode().stalledS()).sum()));
        return last;
    }

    private RunResult result(long version, RunStatus status) {
        return tally.result(first, start(), version, status, 0);
    }

    private Finding finding(Episodes.Entry entry, long version) {
        Episode episode = entry.episode();
        Blame blame = entry.blame();
        Double speed = start().origin().speed();
        long timeMs = speed == null ? episode.timeMs() : first.timeMs() + Math.round(episode.fromS() * 1000 / speed);
        return new Finding(
                first.run() + "." + entry.detector() + "." + Math.round(episode.fromS() * 1000),
                version,
                episode.open() ? Finding.State.OPEN : Finding.State.CLOSED,
                episode.kind(),
                first.experiment(),
                first.variant(),
                first.run(),
                timeMs,
                endMs(timeMs, episode.toS() - episode.fromS()),
                episode.fromS(),
                episode.toS(),
                episode.pauseMs(),
                blame == null ? null : blame.cause(),
                episode.message() + (blame == null || blame.evidence().isEmpty() ? "" : "; " + blame.evidence()));
    }

    private Finding finding(Remark remark, long version) {
        long timeMs = remark.fromS() == 0 ? first.timeMs() : clock.epochMs(remark.fromS());
        return new Finding(
                first.run() + "." + remark.kind().label(),
                version,
                remark.open() ? Finding.State.OPEN : Finding.State.CLOSED,
                remark.kind(),
                first.experiment(),
                first.variant(),
                first.run(),
                timeMs,
                endMs(timeMs, remark.toS() - remark.fromS()),
                remark.fromS(),
                remark.toS(),
                null,
                null,
                remark.message());
    }

    private long endMs(long timeMs, double spanS) {
        return timeMs
                + Math.round(spanS * 1000 / requireNonNullElse(start().origin().speed(), 1.0));
    }

    private Episodes.Context context() {
        return new Episodes.Context(clock, start(), clients());
    }

    private int clients() {
        return requireNonNullElse(tally.workload(start()).number("clients"), 0.0)
                .intValue();
    }

    private RunStart start() {
        return (RunStart) first.data();
    }
}
