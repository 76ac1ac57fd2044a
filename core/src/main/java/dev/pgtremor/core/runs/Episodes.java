package dev.pgtremor.core.runs;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.causes.Blame;
import dev.pgtremor.core.causes.RecentSamples;
import dev.pgtremor.core.causes.Suspicion;
import dev.pgtremor.core.detection.RunClock;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.spikes.Episode;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A run's recent episodes, from all its detectors. It gives each a cause, revises that while samples are still on their
 * way, and suppresses an episode that another detector has reported already.
 */
final class Episodes {
    /** A cause is judged from an episode's first intervals: enough for a shift, and few enough to leave a normal before them. */
    private static final int JUDGED_INTERVALS = 10;
    /** The samples of this many intervals are kept. */
    private static final int KEPT_INTERVALS = 30;
    /** Bounds the state of a run that is sampled far more often than it reports. */
    private static final int MOST_SAMPLES = 360;
    /** An agent's samples may come this many intervals after the progress line. */
    private static final int LATE_INTERVALS = 4;

    /** An episode, under the origin of the detector that raised it. A suppressed one is never reported. */
    record Entry(String detector, Episode episode, @Nullable Blame blame, boolean suppressed) {}

    record State(RecentSamples.State samples, List<Entry> recent) {}

    final RecentSamples samples = new RecentSamples();
    private final List<Entry> recent = new ArrayList<>();

    /** Takes any event, and returns the episodes whose cause it changed. */
    List<Entry> observe(Event event, RunContext run) {
        RunClock clock = run.clock();
        double perInterval = clock.periodS()
                * 1000
                / Math.max(1, requireNonNullElse(run.start().samplePeriodMs(), 1000L));
        OptionalLong sampledFromMs =
                samples.add(event, (int) Math.min(MOST_SAMPLES, KEPT_INTERVALS * Math.max(1, perInterval)));
        if (sampledFromMs.isEmpty()) {
            return List.of();
        }
        List<Entry> changed = new ArrayList<>();
        recent.replaceAll(entry -> {
            double toS = judgedToS(entry.episode(), clock);
            if (entry.suppressed()
                    || clock.seconds(sampledFromMs.getAsLong()) >= toS
                    || clock.seconds(event.timeMs()) > toS + LATE_INTERVALS * clock.periodS()) {
                return entry;
            }
            Entry revised = judged(entry.detector(), entry.episode(), run);
            if (!revised.equals(entry)) {
                changed.add(revised);
            }
            return revised;
        });
        return changed;
    }

    /** Notes an episode's new state. */
    Entry update(String detector, Episode episode, RunContext run) {
        Entry entry = preview(detector, episode, run);
        double forgottenS =
                run.clock().elapsedS() - KEPT_INTERVALS * run.clock().periodS();
        recent.removeIf(other -> same(other, detector, episode)
                || (!other.episode().open() && other.episode().toS() < forgottenS));
        recent.add(entry);
        return entry;
    }

    /** What {@link #update} would return. Changes nothing. */
    Entry preview(String detector, Episode episode, RunContext run) {
        Entry before = find(detector, episode);
        if (before == null
                ? recent.stream().anyMatch(other -> overlaps(other, detector, episode, run.clock()))
                : before.suppressed()) {
            return new Entry(detector, episode, null, true);
        }
        boolean samplesGone = run.clock().elapsedS() - episode.fromS()
                > (JUDGED_INTERVALS + LATE_INTERVALS) * run.clock().periodS();
        return before != null && samplesGone
                ? new Entry(detector, episode, before.blame(), false)
                : judged(detector, episode, run);
    }

    /** The same episode as it last stood. */
    @Nullable
    Entry find(String detector, Episode episode) {
        return recent.stream()
                .filter(entry -> same(entry, detector, episode))
                .findFirst()
                .orElse(null);
    }

    /** Keeps an episode from ever being reported again. */
    void suppress(Entry entry) {
        recent.replaceAll(
                other -> other.equals(entry) ? new Entry(entry.detector(), entry.episode(), null, true) : other);
    }

    private Entry judged(String detector, Episode episode, RunContext run) {
        Double pauseMs = lasting(episode)
                ? null
                : Double.valueOf(Math.max(run.start().pauseFloorMs(), requireNonNullElse(episode.pauseMs(), 0L)));
        RunClock clock = run.clock();
        long toMs = clock.epochMs(judgedToS(episode, clock));
        int clients =
                requireNonNullElse(run.workload().get().number("clients"), 0.0).intValue();
        Suspicion suspicion = new Suspicion(clock.epochMs(episode.fromS()), toMs, pauseMs, episode.better(), clients);
        return new Entry(detector, episode, samples.blame(suspicion), false);
    }

    private static double judgedToS(Episode episode, RunClock clock) {
        return Math.min(episode.toS(), episode.fromS() + JUDGED_INTERVALS * clock.periodS());
    }

    private static boolean same(Entry entry, String detector, Episode episode) {
        return entry.detector().equals(detector) && entry.episode().fromS() == episode.fromS();
    }

    private static boolean lasting(Episode episode) {
        return episode.kind() == Finding.Kind.SHIFT || episode.kind() == Finding.Kind.SAG;
    }

    /**
     * Sources report on grids of their own, so one pause can fall into spans that only touch. A sag leaves room for any other
     * episode, and a lasting change is not told by the spike at its start.
     */
    private static boolean overlaps(Entry other, String detector, Episode episode, RunClock clock) {
        double slackS = clock.periodS() / 2;
        boolean alike = (episode.kind() == Finding.Kind.SAG || other.episode().kind() == Finding.Kind.SAG)
                ? episode.kind() == other.episode().kind()
                : lasting(other.episode()) || !lasting(episode);
        return alike
                && !other.detector().equals(detector)
                && episode.fromS() < other.episode().toS() + slackS
                && other.episode().fromS() < episode.toS() + slackS;
    }

    State state() {
        return new State(samples.state(), List.copyOf(recent));
    }

    void restore(State state) {
        samples.restore(state.samples());
        recent.addAll(state.recent());
    }
}
