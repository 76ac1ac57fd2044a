package dev.pgtremor.core.runs;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.causes.Blame;
import dev.pgtremor.core.causes.RecentSamples;
import dev.pgtremor.core.causes.Suspicion;
import dev.pgtremor.core.detection.RunClock;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.events.ServerLog;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.profiles.RecentProfiles;
import dev.pgtremor.core.profiles.Riser;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.spikes.Episode;
import dev.pgtremor.core.spikes.Loss;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A run's recent episodes, from all its detectors. It gives each a cause, its lines of the server's log and the
 * functions that rose in it, revises them while samples are still on their way, and suppresses an episode that another detector has reported already.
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
    /** So long after an episode's end, an entry of the log still belongs to it. */
    private static final double LOGGED_AFTER_S = 0.25;
    /** A sample with less of its span in an episode is not weighed for it. */
    private static final double BRUSHING = 0.1;

    /** An episode, under the origin of the detector that raised it. A suppressed one is never reported. */
    record Entry(
            String detector,
            Episode episode,
            @Nullable Blame blame,
            List<String> log,
            boolean suppressed,
            List<Riser> risers) {
        Entry(String detector, Episode episode, @Nullable Blame blame, List<String> log, boolean suppressed) {
            this(detector, episode, blame, log, suppressed, List.of());
        }

        Entry with(List<Riser> rose) {
            return new Entry(detector, episode, blame, log, suppressed, rose);
        }

        static Entry suppressed(String detector, Episode episode) {
            return new Entry(detector, episode, null, List.of(), true);
        }
    }

    record State(RecentSamples.State samples, List<RecentLog.Line> log, List<Profile> profiles, List<Entry> recent) {}

    final RecentSamples samples = new RecentSamples();
    private final RecentLog log = new RecentLog();
    private final List<Entry> recent = new ArrayList<>();
    private RecentProfiles profiles = new RecentProfiles();

    /** Takes any event, and returns the episodes whose cause, lines of the log or functions it changed. */
    List<Entry> observe(Event event, RunContext run) {
        RunClock clock = run.clock();
        if (event.data() instanceof Profile profile) {
            profiles.add(profile);
            return revised(known -> !profile.wholeRun()
                            && profile.fromS() < judgedToS(known.episode(), clock)
                            && profile.toS() > judgedFromS(known.episode(), clock)
                    ? known.with(risers(known.episode(), known, clock))
                    : known);
        }
        if (event.data() instanceof ServerLog entry) {
            log.add(event.timeMs(), entry);
            return revised(known -> clock.elapsedS() > known.episode().toS() + LATE_INTERVALS * clock.periodS()
                    ? known
                    : new Entry(
                            known.detector(),
                            known.episode(),
                            known.blame(),
                            quoted(known, known.episode(), clock),
                            false,
                            known.risers()));
        }
        double perInterval = clock.periodS()
                * 1000
                / Math.max(1, requireNonNullElse(run.start().samplePeriodMs(), 1000L));
        OptionalLong sampledFromMs =
                samples.add(event, (int) Math.min(MOST_SAMPLES, KEPT_INTERVALS * Math.max(1, perInterval)));
        // The waits come right after a sample that counts active backends, and one judgement does for both.
        boolean waitsFollow =
                event.data() instanceof ServerSample sample && sample.values().containsKey("active");
        if (sampledFromMs.isEmpty() || waitsFollow) {
            return List.of();
        }
        return revised(entry -> {
            double toS = judgedToS(entry.episode(), clock);
            // A sample on the progress lines' grid begins just before the episode ends, and tells nothing of it.
            return clock.seconds(sampledFromMs.getAsLong())
                                    >= toS - BRUSHING * clock.periodS() / Math.max(1, perInterval)
                            || clock.seconds(event.timeMs()) > toS + LATE_INTERVALS * clock.periodS()
                    ? entry
                    : judged(entry.detector(), entry.episode(), entry.log(), run)
                            .with(entry.risers());
        });
    }

    private List<Entry> revised(UnaryOperator<Entry> revision) {
        List<Entry> changed = new ArrayList<>();
        recent.replaceAll(entry -> {
            Entry revised = entry.suppressed() ? entry : revision.apply(entry);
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
            return Entry.suppressed(detector, episode);
        }
        boolean samplesGone = run.clock().elapsedS() - episode.fromS()
                > (JUDGED_INTERVALS + LATE_INTERVALS) * run.clock().periodS();
        List<String> quoted = quoted(before, episode, run.clock());
        boolean mayYetShow =
                before != null && episode.kind() == Finding.Kind.SAG && episode.open() && unexplained(before);
        return before != null && ((samplesGone && !mayYetShow) || sameStretch(before.episode(), episode))
                ? new Entry(detector, episode, before.blame(), quoted, false, before.risers())
                : judged(detector, episode, quoted, run).with(risers(episode, before, run.clock()));
    }

    /** Over the same seconds as its cause. Where the profiles cannot tell, what was said before stands. */
    private List<Riser> risers(Episode episode, @Nullable Entry before, RunClock clock) {
        return profiles.risers(judgedFromS(episode, clock), judgedToS(episode, clock))
                .orElse(before == null ? List.of() : before.risers());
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
        recent.replaceAll(other -> other.equals(entry) ? Entry.suppressed(entry.detector(), entry.episode()) : other);
    }

    private Entry judged(String detector, Episode episode, List<String> quoted, RunContext run) {
        Double pauseMs = lasting(episode)
                ? null
                : Double.valueOf(Math.max(run.start().pauseFloorMs(), requireNonNullElse(episode.pauseMs(), 0L)));
        RunClock clock = run.clock();
        long beganMs = clock.epochMs(episode.fromS());
        List<Suspicion.Span> disturbed = new ArrayList<>();
        for (Entry other : recent) {
            if (!lasting(other.episode()) && other.episode().fromS() < episode.fromS()) {
                disturbed.add(new Suspicion.Span(
                        clock.epochMs(other.episode().fromS()),
                        clock.epochMs(other.episode().toS())));
            }
        }
        Suspicion suspicion = new Suspicion(
                clock.epochMs(judgedFromS(episode, clock)),
                clock.epochMs(judgedToS(episode, clock)),
                pauseMs,
                episode.better(),
                requireNonNullElse(run.workload().get().number("clients"), 0.0).intValue(),
                episode.pauseMs() != null || episode.stalledS() > 0,
                lostShare(episode),
                beganMs,
                disturbed,
                requireNonNullElse(run.start().origin().speed(), 1.0));
        return new Entry(detector, episode, samples.blame(suspicion), quoted, false);
    }

    /** The lines of the log, up to a little after the episode: an entry is written when what it tells of is over. */
    private List<String> quoted(@Nullable Entry before, Episode episode, RunClock clock) {
        return log.quoted(
                before == null ? List.of() : before.log(),
                clock.epochMs(episode.fromS()) - requireNonNullElse(episode.pauseMs(), 0L) / 2,
                clock.epochMs(episode.toS() + LOGGED_AFTER_S));
    }

    private static double lostShare(Episode episode) {
        Loss loss = episode.loss();
        double share = loss == null
                ? 0
                : episode.better()
                        ? 1 - loss.usualTps() / loss.lowestTps()
                        : loss.seconds() / (episode.toS() - episode.fromS());
        return share > 0 ? Math.min(1, share) : 0;
    }

    /** A sag is slight at first, and is raised when those samples are gone, so it is judged from its latest intervals. */
    private static double judgedFromS(Episode episode, RunClock clock) {
        return episode.kind() == Finding.Kind.SAG
                ? Math.max(episode.fromS(), episode.toS() - JUDGED_INTERVALS * clock.periodS())
                : episode.fromS();
    }

    private static double judgedToS(Episode episode, RunClock clock) {
        return Math.min(episode.toS(), judgedFromS(episode, clock) + JUDGED_INTERVALS * clock.periodS());
    }

    /** An episode that is only being closed has been judged with every sample that it has. */
    private static boolean sameStretch(Episode before, Episode now) {
        return before.toS() == now.toS()
                && before.kind() == now.kind()
                && Objects.equals(before.pauseMs(), now.pauseMs())
                && before.stalledS() == now.stalledS();
    }

    private static boolean unexplained(Entry entry) {
        Blame blame = entry.blame();
        return blame == null || blame.cause().equals(Blame.UNKNOWN.cause());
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
        return new State(samples.state(), log.state(), profiles.state(), List.copyOf(recent));
    }

    void restore(State state) {
        samples.restore(state.samples());
        log.restore(state.log());
        profiles = new RecentProfiles(state.profiles());
        recent.addAll(state.recent());
    }
}
