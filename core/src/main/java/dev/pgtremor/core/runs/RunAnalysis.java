package dev.pgtremor.core.runs;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.spikes.Episode;
import dev.pgtremor.core.spikes.SpikeDetector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The analysis of one run. The spike job, {@code run} and {@code analyze} all host this class.
 *
 * <p>What it returns is a pure function of the run's events in order, also when it was stored with the codec and read
 * back in between. A snapshot's version is the sequence number of the event that brought it about.
 */
public final class RunAnalysis {

    private final Event first;
    private final Tally tally = new Tally();
    private final Map<String, SpikeDetector> detectors = new TreeMap<>();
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
        tally.add(event.data());
        List<Snapshot> changed = new ArrayList<>();
        if (event.data() instanceof Interval interval) {
            SpikeDetector detector =
                    detectors.computeIfAbsent(event.source(), source -> new SpikeDetector(start().pauseFloorMs()));
            for (Episode episode : detector.accept(interval, event.timeMs())) {
                changed.add(finding(event.source(), episode, event.seq()));
                tally.addStall(episode.open() ? 0 : episode.stalledS());
            }
            if (tally.stages() > stagesTold) {
                stagesTold = tally.stages();
                changed.add(result(event.seq(), RunStatus.RUNNING));
            }
        } else if (event.data() instanceof RunStart) {
            changed.add(result(event.seq(), RunStatus.RUNNING));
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
        return result(nextSeq - 1, RunStatus.RUNNING);
    }

    /** How the run and its open findings stand if no further event comes. Changes nothing, in case one does. */
    public List<Snapshot> cutShort() {
        return ended ? List.of() : ending(nextSeq);
    }

    private List<Snapshot> ending(long version) {
        List<Snapshot> last = new ArrayList<>();
        double stalledS = 0;
        for (Map.Entry<String, SpikeDetector> source : detectors.entrySet()) {
            for (Episode episode : source.getValue().ending()) {
                last.add(finding(source.getKey(), episode, version));
                stalledS += episode.stalledS();
            }
        }
        last.add(tally.result(first, start(), version, tally.finalStatus(), stalledS));
        return last;
    }

    private RunResult result(long version, RunStatus status) {
        return tally.result(first, start(), version, status, 0);
    }

    private Finding finding(String source, Episode episode, long version) {
        Double speed = start().origin().speed();
        long timeMs = speed == null ? episode.timeMs() : first.timeMs() + Math.round(episode.fromS() * 1000 / speed);
        long endMs = timeMs + Math.round((episode.toS() - episode.fromS()) * 1000 / requireNonNullElse(speed, 1.0));
        return new Finding(
                first.run() + "." + source + "." + Math.round(episode.fromS() * 1000),
                version,
                episode.open() ? Finding.State.OPEN : Finding.State.CLOSED,
                episode.kind(),
                first.experiment(),
                first.variant(),
                first.run(),
                timeMs,
                endMs,
                episode.fromS(),
                episode.toS(),
                episode.pauseMs(),
                null,
                episode.message());
    }

    private RunStart start() {
        return (RunStart) first.data();
    }
}
