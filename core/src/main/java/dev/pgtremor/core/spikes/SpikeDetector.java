package dev.pgtremor.core.spikes;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pgtremor.core.events.Interval;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows one source's intervals, in order, and reports each episode when it begins, grows and ends.
 *
 * <p>It keeps at most 50 intervals. Disturbed ones never enter the normal, so one spike does not hide the next.
 */
public final class SpikeDetector {
    /** The fewest intervals whose median is not swayed by a cold first one and one other oddity. */
    static final int ARMED_AFTER = 5;

    /** Long enough for steady medians, and short enough to follow a drifting run. */
    static final int NORMAL_INTERVALS = 40;

    /** A level that has held for this long is the new normal. */
    static final int SHIFT_INTERVALS = 10;

    /** A run that gets faster this early is warming up. */
    private static final int WARM_UP_INTERVALS = 20;

    /** Under a rate limit, throughput this far above the normal means that a queue is being worked off. */
    private static final double CATCHING_UP = 1.1;

    private final double pauseFloorMs;
    private final List<Reading> calm = new ArrayList<>();
    private final List<Reading> slow = new ArrayList<>();
    private long seen;
    private double silentS;
    private boolean shifted;

    /** Where an episode would begin, if the next interval shows that there is one. */
    private @Nullable Reading suspect;

    private @Nullable Disturbance disturbance;

    /** Of the calm readings. It is not stored, but made again from them. */
    private transient @Nullable Rankings ranked;

    @JsonCreator
    public SpikeDetector(@JsonProperty("pause_floor_ms") double pauseFloorMs) {
        this.pauseFloorMs = pauseFloorMs;
    }

    /** Returns the episodes that this interval, which ended at the given epoch time, changed. */
    public List<Episode> accept(Interval interval, long endMs) {
        Reading reading = Reading.of(interval, endMs);
        if (reading.spanS() == 0) {
            return List.of();
        }
        seen++;
        if (calm.isEmpty()) {
            // Silence before the first transaction is the time that it takes to connect.
            if (!reading.silent()) {
                calm.add(reading);
            }
            return List.of();
        }
        if (ranked == null) {
            ranked = Rankings.of(calm);
        }
        if (suspect == null && disturbance == null && !reading.silent() && Glance.calm(reading, ranked, pauseFloorMs)) {
            silentS = 0;
            remember(reading);
            return step();
        }
        Judge judge = new Judge(Normal.of(calm, ranked), pauseFloorMs);
        if (reading.silent()) {
            return onSilence(reading, judge);
        }
        silentS = 0;
        return disturbance == null ? whileCalm(reading, judge) : whileDisturbed(disturbance, reading, judge);
    }

    /** The open episode as it would stand if the run ended here. Changes nothing. */
    public List<Episode> ending() {
        return disturbance == null ? List.of() : List.of(disturbance.describe(Normal.of(calm), false));
    }

    private List<Episode> onSilence(Reading reading, Judge judge) {
        silentS += reading.spanS();
        slow.clear();
        if (disturbance != null && disturbance.stall()) {
            disturbance.addSilence(reading.toS(), reading.spanS());
        } else if (judge.stalled(silentS, reading.rateLimited())) {
            begin(reading).addSilence(reading.toS(), silentS);
        } else {
            if (suspect == null && disturbance == null) {
                suspect = reading;
            }
            return List.of();
        }
        return List.of(begin(reading).describe(judge.normal(), true));
    }

    private List<Episode> whileCalm(Reading reading, Judge judge) {
        boolean armed = calm.size() >= ARMED_AFTER;
        boolean dipped = armed && judge.dipped(reading);
        if (suspect != null && !suspect.silent() && !suspect.mean() && reading.threads() >= suspect.threads()) {
            // The run went on, so the dip was no partial last interval; and without a stddev no more evidence will
            // come.
            Reading dip = suspect;
            Disturbance begun = begin(dip);
            begun.add(dip, judge);
            slow.add(dip);
            return whileDisturbed(begun, reading, judge);
        }
        if (judge.skippedTicks(reading) || (armed && judge.disturbed(reading))) {
            Disturbance begun = begin(reading);
            begun.add(reading, judge);
            slow.add(reading);
            return List.of(begun.describe(judge.normal(), true));
        }
        if (suspect != null && !suspect.silent()) {
            remember(suspect);
        }
        suspect = dipped ? reading : null;
        if (dipped) {
            return List.of();
        }
        remember(reading);
        return step();
    }

    private List<Episode> whileDisturbed(Disturbance current, Reading reading, Judge judge) {
        Normal normal = judge.normal();
        if (!judge.skippedTicks(reading) && !judge.stillDisturbed(reading)) {
            disturbance = null;
            slow.clear();
            List<Episode> changed = new ArrayList<>(List.of(current.describe(normal, false)));
            changed.addAll(whileCalm(reading, judge));
            return changed;
        }
        current.add(reading, judge);
        if (!reading.rateLimited() || reading.tps() < CATCHING_UP * normal.tps().median() || !current.stall()) {
            slow.add(reading);
        }
        if (slow.size() < SHIFT_INTERVALS) {
            return List.of(current.describe(normal, true));
        }
        // After a stall the first slow interval is still the stall's, and the new level is an episode of its own.
        Reading second = slow.get(1);
        List<Episode> changed = current.stall()
                ? List.of(
                        current.describe(normal, false),
                        new Disturbance(second.timeMs(), second.fromS()).asShift(normal, slow))
                : List.of(current.asShift(normal, slow));
        rebase(slow);
        return changed;
    }

    private List<Episode> step() {
        int split = calm.size() - SHIFT_INTERVALS;
        if (split < ARMED_AFTER
                || (ranked != null && Glance.level(calm.get(calm.size() - 1), ranked, calm.size(), SHIFT_INTERVALS))
                || !Step.possible(calm.subList(0, split), calm.subList(split, calm.size()))) {
            return List.of();
        }
        Normal before = Normal.of(calm.subList(0, split));
        List<Reading> after = List.copyOf(calm.subList(split, calm.size()));
        if (!Step.between(before, after)) {
            return List.of();
        }
        boolean better = Normal.of(after).betterThan(before, after.get(0).rateLimited());
        boolean warmUp = better && !shifted && seen - SHIFT_INTERVALS < WARM_UP_INTERVALS;
        rebase(after);
        shifted = !warmUp;
        return warmUp
                ? List.of()
                : List.of(new Disturbance(after.get(0).timeMs(), after.get(0).fromS()).asShift(before, after));
    }

    private Disturbance begin(Reading reading) {
        if (disturbance == null) {
            Reading first = suspect == null ? reading : suspect;
            disturbance = new Disturbance(first.timeMs(), first.fromS());
            suspect = null;
        }
        return disturbance;
    }

    private void remember(Reading reading) {
        calm.add(reading);
        Reading oldest = calm.size() > NORMAL_INTERVALS ? calm.remove(0) : null;
        if (ranked != null) {
            ranked.add(reading);
            if (oldest != null) {
                ranked.remove(oldest);
            }
        }
    }

    private void rebase(List<Reading> level) {
        calm.clear();
        calm.addAll(level);
        ranked = null;
        slow.clear();
        disturbance = null;
        shifted = true;
    }
}
