package dev.pgtremor.jobs;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.pgtremor.core.results.Snapshot;
import dev.pgtremor.core.runs.RunAnalysis;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the spike job knows of one run. Checkpoints hold this class's name and its {@link Stored} record. */
final class RunState {
    static final int VERSION = 2;

    /** Any change to it needs a higher {@link #VERSION}. Version 1 had no version, no gaps and nothing held back. */
    record Stored(
            int stateVersion,
            long epoch,
            long nextSeq,
            long heardMs,
            long timerMs,
            boolean lost,
            boolean quiet,
            @Nullable Map<Long, Long> reportedGaps,
            @Nullable List<Snapshot> held,
            @Nullable RunAnalysis analysis) {}

    long epoch;
    long nextSeq;

    /** Wall-clock time of its latest event. */
    long heardMs;

    /** Wall-clock time of its one timer. */
    long timerMs;

    /** It fell silent, and was declared incomplete. It may yet come back. */
    boolean lost;

    /** It is a replay that is to alert no one. */
    boolean quiet;

    /** By epoch, the sequence number that was last reported as missing. */
    final NavigableMap<Long, Long> reportedGaps = new TreeMap<>();

    /** A replay's newest snapshot of each id, until the replay is whole. */
    final Map<String, Snapshot> held = new LinkedHashMap<>();

    /** Null before its start and after its end. */
    @Nullable
    RunAnalysis analysis;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static RunState restore(Stored stored) {
        if (stored.stateVersion() > VERSION) {
            throw new IllegalArgumentException("a run has state version " + stored.stateVersion()
                    + ", and this pgtremor reads up to " + VERSION + "; upgrade pgtremor");
        }
        RunState run = new RunState();
        run.epoch = stored.epoch();
        run.nextSeq = stored.nextSeq();
        run.heardMs = stored.heardMs();
        run.timerMs = stored.timerMs();
        run.lost = stored.lost();
        run.quiet = stored.quiet();
        run.reportedGaps.putAll(requireNonNullElse(stored.reportedGaps(), Map.of()));
        requireNonNullElse(stored.held(), List.<Snapshot>of())
                .forEach(snapshot -> run.held.put(snapshot.id(), snapshot));
        run.analysis = stored.analysis();
        return run;
    }

    @JsonValue
    Stored stored() {
        return new Stored(
                VERSION,
                epoch,
                nextSeq,
                heardMs,
                timerMs,
                lost,
                quiet,
                reportedGaps,
                List.copyOf(held.values()),
                analysis);
    }

    RunState copy() {
        RunState copy = restore(stored());
        copy.analysis = analysis == null ? null : analysis.copy();
        return copy;
    }

    /** Any epoch but 0 is a finished archive that is being sent at full speed. */
    boolean replay() {
        return epoch > 0;
    }

    void startEpoch(long newEpoch) {
        epoch = newEpoch;
        nextSeq = 0;
        lost = false;
        analysis = null;
        held.clear();
        reportedGaps.headMap(newEpoch, true).clear();
    }
}
