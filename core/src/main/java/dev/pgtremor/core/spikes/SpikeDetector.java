package dev.pgtremor.core.spikes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgtremor.core.detection.Detector;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.detection.Stateful;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows one source's intervals, in order, and reports each episode when it begins, grows and ends.
 *
 * <p>It keeps at most 50 intervals. Disturbed ones never enter the normal, so one spike does not hide the next.
 */
public final class SpikeDetector implements Detector, Stateful<SpikeDetector.State> {
    record State(
            List<Reading> normal,
            List<Reading> slow,
            long seen,
            double silentS,
            boolean shifted,
            @Nullable Reading suspect,
            OpenEpisode.@Nullable State episode,
            OpenEpisode.@Nullable State inner,
            double earlyUntilS) {}

    private final double pauseFloorMs;
    private Normal normal = new Normal(List.of());
    private final List<Reading> slow = new ArrayList<>();
    private long seen;
    private double silentS;
    private boolean shifted;

    /** Where an episode would begin, if the next interval shows that there is one. */
    private @Nullable Reading suspect;

    private @Nullable OpenEpisode episode;
    /** A stall inside the open episode, where that is a slow stretch. */
    private @Nullable OpenEpisode inner;
    /** The intervals up to this time came before the detector was armed, and are still to be judged. */
    private double earlyUntilS;

    public SpikeDetector(double pauseFloorMs) {
        this.pauseFloorMs = pauseFloorMs;
    }

    @Override
    public List<Episode> accept(Event event, RunContext run) {
        return event.data() instanceof Interval interval ? accept(interval, event.timeMs()) : List.of();
    }

    /** Returns the episodes that this interval, which ended at the given epoch time, changed. */
    public List<Episode> accept(Interval interval, long endMs) {
        Reading reading = Reading.of(interval, endMs);
        if (reading.spanS() == 0) {
            return List.of();
        }
        seen++;
        if (normal.readings().isEmpty()) {
            // Silence before the first transaction is the time that it takes to connect.
            if (!reading.silent()) {
                normal.add(reading);
            }
            return List.of();
        }
        Judge judge = new Judge(normal.current(), new Thresholds(pauseFloorMs));
        silentS = reading.silent() ? silentS + reading.spanS() : 0;
        if (episode != null && (inner != null || (slow.size() > 1 && !episode.stoodStill(judge.thresholds())))) {
            List<Episode> inside = insideASlowStretch(episode, reading, judge);
            if (!inside.isEmpty() || reading.silent()) {
                return inside;
            }
        }
        if (reading.silent()) {
            return onSilence(reading, judge);
        }
        return episode == null ? whileCalm(reading, judge) : whileDisturbed(episode, reading, judge);
    }

    @Override
    public List<Episode> ending(RunContext run) {
        return ending();
    }

    /** The open episode as it would stand if the run ended here. Changes nothing. */
    public List<Episode> ending() {
        List<Episode> open = new ArrayList<>();
        if (episode != null) {
            open.add(episode.describe(normal.current(), false));
        }
        if (inner != null) {
            open.add(inner.describe(new Normal(slow), false));
        }
        return open;
    }

    /** A stall or a long pause inside a slow stretch is an episode of its own, and is held against that stretch. */
    private List<Episode> insideASlowStretch(OpenEpisode stretch, Reading reading, Judge outer) {
        Normal level = new Normal(slow);
        Judge judge = new Judge(level, new Thresholds(outer.thresholds().innerPauseFloorMs()));
        OpenEpisode found = inner;
        if (reading.silent()) {
            if (found == null && !judge.stalled(silentS, reading.rateLimited())) {
                return List.of();
            }
            double lengthS = found == null ? silentS : reading.spanS();
            double beforeS = lengthS - reading.spanS();
            inner = found != null
                    ? found
                    : new OpenEpisode(reading.timeMs() - Math.round(beforeS * 1000), reading.fromS() - beforeS);
            inner.addSilence(reading.toS(), lengthS);
            return List.of(inner.describe(level, true));
        }
        if (found == null) {
            if (!judge.paused(reading) || !Pause.in(reading, level).explainsInterval()) {
                return List.of();
            }
            found = new OpenEpisode(reading.timeMs(), reading.fromS());
        }
        inner = null;
        found.add(reading, judge);
        stretch.count(reading, outer.normal());
        return List.of(found.describe(level, false));
    }

    private List<Episode> onSilence(Reading reading, Judge judge) {
        slow.clear();
        if (episode != null && episode.stall()) {
            episode.addSilence(reading.toS(), reading.spanS());
        } else if (judge.stalled(silentS, reading.rateLimited())) {
            begin(reading, judge).addSilence(reading.toS(), silentS);
        } else {
            if (suspect == null && episode == null) {
                suspect = reading;
            }
            return List.of();
        }
        return List.of(begin(reading, judge).describe(judge.normal(), true));
    }

    private List<Episode> whileCalm(Reading reading, Judge judge) {
        boolean dipped = normal.armed() && judge.dipped(reading);
        if (suspect != null && !suspect.silent() && !suspect.mean() && reading.threads() >= suspect.threads()) {
            // The run went on, so the dip was no partial last interval. Without a stddev, no more evidence will come.
            Reading dip = suspect;
            OpenEpisode begun = begin(dip, judge);
            begun.add(dip, judge);
            slow.add(dip);
            return whileDisturbed(begun, reading, judge);
        }
        if (judge.skippedTicks(reading) || (normal.armed() && judge.disturbed(reading))) {
            OpenEpisode begun = begin(reading, judge);
            begun.add(reading, judge);
            slow.add(reading);
            return List.of(begun.describe(judge.normal(), true));
        }
        if (suspect != null && !suspect.silent()) {
            normal.add(suspect);
        }
        suspect = dipped ? reading : null;
        if (dipped) {
            return List.of();
        }
        earlyUntilS = normal.armed() || shifted ? earlyUntilS : Math.max(earlyUntilS, reading.toS());
        normal.add(reading);
        List<Episode> early = judgeEarlyIntervals(judge.thresholds());
        return early.isEmpty() ? smallShift() : early;
    }

    private List<Episode> judgeEarlyIntervals(Thresholds thresholds) {
        if (earlyUntilS == 0 || normal.readings().size() <= Thresholds.ARMED_AFTER) {
            return List.of();
        }
        List<Reading> readings = new ArrayList<>(normal.readings());
        List<Episode> found = EarlyIntervals.takeEpisodes(readings, earlyUntilS, thresholds);
        earlyUntilS = readings.size() < Thresholds.EARLY_UNTIL ? earlyUntilS : 0;
        normal = new Normal(readings);
        return found;
    }

    private List<Episode> whileDisturbed(OpenEpisode current, Reading reading, Judge judge) {
        if (!judge.skippedTicks(reading) && !judge.stillDisturbed(reading)) {
            episode = null;
            slow.clear();
            List<Episode> changed = new ArrayList<>(List.of(current.describe(judge.normal(), false)));
            changed.addAll(whileCalm(reading, judge));
            return changed;
        }
        current.add(reading, judge);
        if (!reading.rateLimited()
                || reading.tps() < Thresholds.CATCHING_UP * judge.normal().tps.median()
                || !current.stall()) {
            slow.add(reading);
        }
        if (slow.size() < Thresholds.SHIFT_INTERVALS) {
            return List.of(current.describe(judge.normal(), true));
        }
        // After a stall or a pause the first slow interval is still its own, and the new level is an episode of its
        // own.
        Reading second = slow.get(1);
        Normal before = judge.normal();
        List<Episode> changed = current.stoodStill(judge.thresholds())
                ? List.of(
                        current.describe(before, false),
                        new OpenEpisode(second.timeMs(), second.fromS()).asShift(before, slow))
                : List.of(current.asShift(before, slow));
        rebase(slow);
        return changed;
    }

    private List<Episode> smallShift() {
        List<Reading> calm = normal.readings();
        int split = calm.size() - Thresholds.SHIFT_INTERVALS;
        if (split < Thresholds.ARMED_AFTER
                || !LevelShift.possible(calm.subList(0, split), calm.subList(split, calm.size()))) {
            return List.of();
        }
        Normal before = new Normal(calm.subList(0, split));
        List<Reading> after = List.copyOf(calm.subList(split, calm.size()));
        if (!LevelShift.between(before, after) || !LevelShift.sudden(before, calm)) {
            return List.of();
        }
        boolean better = new Normal(after).betterThan(before, after.get(0).rateLimited());
        boolean warmUp = better && !shifted && seen - Thresholds.SHIFT_INTERVALS < Thresholds.WARM_UP_INTERVALS;
        rebase(after);
        shifted = !warmUp;
        return warmUp
                ? List.of()
                : List.of(new OpenEpisode(after.get(0).timeMs(), after.get(0).fromS()).asShift(before, after));
    }

    private OpenEpisode begin(Reading reading, Judge judge) {
        if (episode == null) {
            Reading first = suspect == null ? reading : suspect;
            episode = new OpenEpisode(first.timeMs(), first.fromS());
            if (!first.equals(reading)) {
                episode.count(first, judge.normal());
            }
            suspect = null;
        }
        return episode;
    }

    private void rebase(List<Reading> level) {
        normal = new Normal(level);
        slow.clear();
        episode = null;
        shifted = true;
        earlyUntilS = 0;
    }

    @Override
    public State state() {
        return new State(
                List.copyOf(normal.readings()),
                List.copyOf(slow),
                seen,
                silentS,
                shifted,
                suspect,
                episode == null ? null : episode.state(),
                inner == null ? null : inner.state(),
                earlyUntilS);
    }

    @Override
    public void restore(State state) {
        normal = new Normal(state.normal());
        slow.addAll(state.slow());
        seen = state.seen();
        silentS = state.silentS();
        shifted = state.shifted();
        suspect = state.suspect();
        episode = state.episode() == null ? null : new OpenEpisode(state.episode());
        inner = state.inner() == null ? null : new OpenEpisode(state.inner());
        earlyUntilS = state.earlyUntilS();
    }

    @Override
    public int stateVersion() {
        return 2;
    }

    /** Version 1 had no sums, so an episode that was open then is taken to have had no transaction until now. */
    @Override
    public boolean migrate(int version, ObjectNode state) {
        if (state.get("episode") instanceof ObjectNode open) {
            open.putObject("sums");
        }
        return true;
    }
}
