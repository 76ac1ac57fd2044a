package dev.pgtremor.core.spikes;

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
            OpenEpisode.@Nullable State episode) {}

    private final double pauseFloorMs;
    private Normal normal = new Normal(List.of());
    private final List<Reading> slow = new ArrayList<>();
    private long seen;
    private double silentS;
    private boolean shifted;

    /** Where an episode would begin, if the next interval shows that there is one. */
    private @Nullable Reading suspect;

    private @Nullable OpenEpisode episode;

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
        Judge judge = new Judge(normal, new Thresholds(pauseFloorMs));
        if (reading.silent()) {
            return onSilence(reading, judge);
        }
        silentS = 0;
        return episode == null ? whileCalm(reading, judge) : whileDisturbed(episode, reading, judge);
    }

    @Override
    public List<Episode> ending(RunContext run) {
        return ending();
    }

    /** The open episode as it would stand if the run ended here. Changes nothing. */
    public List<Episode> ending() {
        return episode == null ? List.of() : List.of(episode.describe(normal, false));
    }

    private List<Episode> onSilence(Reading reading, Judge judge) {
        silentS += reading.spanS();
        slow.clear();
        if (episode != null && episode.stall()) {
            episode.addSilence(reading.toS(), reading.spanS());
        } else if (judge.stalled(silentS, reading.rateLimited())) {
            begin(reading).addSilence(reading.toS(), silentS);
        } else {
            if (suspect == null && episode == null) {
                suspect = reading;
            }
            return List.of();
        }
        return List.of(begin(reading).describe(normal, true));
    }

    private List<Episode> whileCalm(Reading reading, Judge judge) {
        boolean dipped = normal.armed() && judge.dipped(reading);
        if (suspect != null && !suspect.silent() && !suspect.mean() && reading.threads() >= suspect.threads()) {
            // The run went on, so the dip was no partial last interval. Without a stddev, no more evidence will come.
            Reading dip = suspect;
            OpenEpisode begun = begin(dip);
            begun.add(dip, judge);
            slow.add(dip);
            return whileDisturbed(begun, reading, judge);
        }
        if (judge.skippedTicks(reading) || (normal.armed() && judge.disturbed(reading))) {
            OpenEpisode begun = begin(reading);
            begun.add(reading, judge);
            slow.add(reading);
            return List.of(begun.describe(normal, true));
        }
        if (suspect != null && !suspect.silent()) {
            normal.add(suspect);
        }
        suspect = dipped ? reading : null;
        if (dipped) {
            return List.of();
        }
        normal.add(reading);
        return smallShift();
    }

    private List<Episode> whileDisturbed(OpenEpisode current, Reading reading, Judge judge) {
        if (!judge.skippedTicks(reading) && !judge.stillDisturbed(reading)) {
            episode = null;
            slow.clear();
            List<Episode> changed = new ArrayList<>(List.of(current.describe(normal, false)));
            changed.addAll(whileCalm(reading, judge));
            return changed;
        }
        current.add(reading, judge);
        if (!reading.rateLimited()
                || reading.tps() < Thresholds.CATCHING_UP * normal.tps.median()
                || !current.stall()) {
            slow.add(reading);
        }
        if (slow.size() < Thresholds.SHIFT_INTERVALS) {
            return List.of(current.describe(normal, true));
        }
        // After a stall the first slow interval is still the stall's, and the new level is an episode of its own.
        Reading second = slow.get(1);
        List<Episode> changed = current.stall()
                ? List.of(
                        current.describe(normal, false),
                        new OpenEpisode(second.timeMs(), second.fromS()).asShift(normal, slow))
                : List.of(current.asShift(normal, slow));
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
        if (!LevelShift.between(before, after)) {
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

    private OpenEpisode begin(Reading reading) {
        if (episode == null) {
            Reading first = suspect == null ? reading : suspect;
            episode = new OpenEpisode(first.timeMs(), first.fromS());
            suspect = null;
        }
        return episode;
    }

    private void rebase(List<Reading> level) {
        normal = new Normal(level);
        slow.clear();
        episode = null;
        shifted = true;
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
                episode == null ? null : episode.state());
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
    }
}
