package dev.pgtremor.core.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.History;
import dev.pgtremor.core.results.HistorySnapshot;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.core.results.RunStatus;
import dev.pgtremor.core.verdicts.Rules;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One variant's runs over its revisions, which stand in the order in which they first ran. This is change point
 * detection across builds, and has nothing to do with the seconds of one run.
 *
 * <p>A change keeps its id while more runs come: it is the variant's first, second or later regression or improvement.
 */
public final class Timeline {
    /**
     * The evidence that a change needs, shared among the tracks. With normal noise, a flat history then goes at least
     * this many revisions between false alarms. It is twice the aim of 1,000, because real noise has heavier tails.
     */
    private static final double THRESHOLD = 2000;

    /** What a snapshot shows of a long history. It must fit into a Kafka record. */
    private static final int MOST_REVISIONS = 500;

    private static final int MOST_MARKS = 5000;

    private final String experiment;
    private final String variant;
    private final String id;
    private final Rules rules;
    private final List<History.Revision> revisions = new ArrayList<>();
    private final Map<String, Integer> places = new HashMap<>();
    private final Map<Parameters, Track> tracks = new HashMap<>();
    private int runs;

    public Timeline(String experiment, String variant, Rules rules) {
        this.experiment = experiment;
        this.variant = variant;
        this.rules = rules;
        id = HistorySnapshot.ID_PREFIX
                + new Digest().add(experiment).add(variant).hex();
    }

    /** The history of each variant that has two revisions or more. The runs must be in the order of their start. */
    public static List<HistorySnapshot> of(List<RunResult> runs, Rules rules) {
        Map<List<String>, Timeline> timelines = new LinkedHashMap<>();
        runs.forEach(run -> timelines
                .computeIfAbsent(
                        List.of(run.experiment(), run.variant()),
                        key -> new Timeline(run.experiment(), run.variant(), rules))
                .add(run));
        return timelines.values().stream()
                .filter(timeline -> timeline.revisions.size() > 1)
                .map(Timeline::snapshot)
                .toList();
    }

    /** Adds the next run. A run that has no revision, or has neither finished nor failed, is ignored. */
    public void add(RunResult run) {
        String revision = run.revision();
        boolean failed = run.status() == RunStatus.ABORTED;
        Metric metric = requireNonNullElse(
                rules.metric(),
                run.course().rateLimited() || (run.tps() == null && !failed) ? Metric.LATENCY : Metric.TPS);
        double value = requireNonNullElse(metric.of(run), 0.0);
        if (revision == null || !(failed || (run.status() == RunStatus.COMPLETE && value > 0))) {
            return;
        }
        LevelChange.Moment now = new LevelChange.Moment(runs++, count(revision, run.startMs(), failed));
        Parameters point = run.workload().only(name -> !rules.ignored().contains(name));
        if (failed) {
            // A run that fails early has no summary, and so lacks the parameters that only a summary tells.
            tracks.values().stream()
                    .filter(track -> point.over(track.parameters()).equals(track.parameters()))
                    .forEach(track -> track.addFailure(now));
        } else {
            Track track = tracks.computeIfAbsent(
                    point, key -> new Track(key, metric, StrictMath.log1p(rules.minChangePct() / 100)));
            track.add(value, now, THRESHOLD * tracks.size());
        }
    }

    /** Returns the changes, oldest first. What moved several tracks at once is one change. */
    public List<History.Change> changes() {
        List<List<LevelChange>> groups = new ArrayList<>();
        sortedTracks().stream()
                .flatMap(track -> track.moves().stream())
                .sorted(Comparator.comparingDouble(move -> -move.tSquared()))
                .forEach(move -> groups.stream()
                        .filter(group -> group.get(0).coincides(move)
                                && group.stream()
                                        .noneMatch(other -> other.track().equals(move.track())))
                        .findFirst()
                        .ifPresentOrElse(group -> group.add(move), () -> groups.add(new ArrayList<>(List.of(move)))));
        groups.sort(Comparator.comparingInt(group -> found(group).run()));
        ChangeMessages messages =
                new ChangeMessages(variant, revisions, Parameters.varying(List.copyOf(tracks.keySet())), tracks.size());
        Map<String, Integer> counts = new HashMap<>();
        List<History.Change> changes = new ArrayList<>();
        for (List<LevelChange> group : groups) {
            LevelChange clearest = group.get(0);
            String sort = clearest.shape() == History.Shape.FAILURE ? "failure" : clearest.worse() ? "worse" : "better";
            changes.add(
                    messages.change(id + "." + sort + "-" + counts.merge(sort, 1, Integer::sum), group, found(group)));
        }
        changes.sort(Comparator.comparingInt(change -> requireNonNull(places.get(change.revision()))));
        return changes;
    }

    private HistorySnapshot snapshot() {
        int shown = Math.max(2, Math.min(MOST_REVISIONS, MOST_MARKS / Math.max(1, tracks.size())));
        int first = Math.max(0, revisions.size() - shown);
        History history = new History(
                variant,
                revisions.subList(first, revisions.size()),
                sortedTracks().stream()
                        .map(track -> new History.Track(track.parameters(), track.metric(), track.marks(first)))
                        .filter(track -> !track.marks().isEmpty())
                        .toList(),
                changes());
        return new HistorySnapshot(
                id,
                0,
                0,
                true,
                experiment,
                history.countMarks(),
                history.changes().size(),
                history);
    }

    private List<Track> sortedTracks() {
        return tracks.values().stream()
                .sorted(Comparator.comparing(Track::parameters, Parameters.ORDER))
                .toList();
    }

    /** Counts a run of a revision, and returns the revision's place. */
    private int count(String name, long startMs, boolean failed) {
        int place = places.computeIfAbsent(name, absent -> revisions.size());
        if (place == revisions.size()) {
            revisions.add(new History.Revision(name, startMs, 0, 0));
        }
        History.Revision before = revisions.get(place);
        revisions.set(
                place,
                new History.Revision(
                        name, before.startMs(), before.runs() + (failed ? 0 : 1), before.failed() + (failed ? 1 : 0)));
        return place;
    }

    private static LevelChange.Moment found(List<LevelChange> group) {
        return group.stream()
                .map(LevelChange::found)
                .min(Comparator.comparingInt(LevelChange.Moment::run))
                .orElseThrow();
    }
}
