package dev.pgtremor.core.history;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Digest;
import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.events.Partner;
import dev.pgtremor.core.history.RetiredRevisions.SettledChange;
import dev.pgtremor.core.history.RetiredRevisions.Step;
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
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

    /** How many revisions a snapshot shows, and the fluctuation job keeps. */
    public static final int KEPT_REVISIONS = 500;

    /** Changes this far into the kept revisions are final: a change point moves for at most a track's window. */
    private static final int SETTLED_REVISIONS = KEPT_REVISIONS / 2;

    /** A snapshot of many tracks shows fewer revisions, so that it fits into a Kafka record. */
    private static final int MOST_MARKS = 5000;

    private final String experiment;
    private final String variant;
    private final String id;
    private final Rules rules;
    private final RetiredRevisions retired;
    private final List<History.Revision> revisions = new ArrayList<>();
    private final Map<String, Integer> places = new HashMap<>();
    private final Map<Parameters, Track> tracks = new HashMap<>();
    private int runs;
    private boolean hasReference;

    /** A change that the runs at hand show, with its moves on each track. */
    private record Found(History.Change change, List<LevelChange> moves) {}

    public Timeline(String experiment, String variant, Rules rules) {
        this(experiment, variant, rules, RetiredRevisions.NONE);
    }

    /** Carries on after retired revisions, whose runs are not to be added again. */
    public Timeline(String experiment, String variant, Rules rules, RetiredRevisions retired) {
        this.retired = retired;
        this.experiment = experiment;
        this.variant = variant;
        this.rules = rules;
        id = HistorySnapshot.ID_PREFIX
                + new Digest().add(experiment).add(variant).hex();
    }

    /** The history of each variant that has two revisions or more. The runs must be in the order of their start. */
    public static List<HistorySnapshot> of(List<RunResult> runs) {
        return of(runs, Rules::carriedBy);
    }

    /** The same, but by these rules, whatever the runs carry. */
    public static List<HistorySnapshot> of(List<RunResult> runs, Rules rules) {
        return of(runs, own -> rules);
    }

    private static List<HistorySnapshot> of(List<RunResult> runs, Function<List<RunResult>, Rules> rules) {
        Map<List<String>, List<RunResult>> variants = runs.stream()
                .collect(Collectors.groupingBy(
                        run -> List.of(run.experiment(), run.variant()), LinkedHashMap::new, Collectors.toList()));
        List<HistorySnapshot> histories = new ArrayList<>();
        variants.forEach((names, own) -> {
            Timeline timeline = new Timeline(names.get(0), names.get(1), rules.apply(own));
            own.forEach(timeline::add);
            timeline.snapshot().ifPresent(histories::add);
        });
        return histories;
    }

    /** The id of its snapshot. */
    public String id() {
        return id;
    }

    /**
     * Adds the next run. A run that has no revision, or has neither finished nor failed, is ignored. One that was paired with
     * a reference counts by its ratio to that, which does not depend on the machine's speed.
     */
    public void add(RunResult run) {
        String revision = run.revision();
        boolean failed = run.status() == RunStatus.ABORTED;
        Metric metric = requireNonNullElse(
                rules.metric(),
                run.course().rateLimited() || (run.tps() == null && !failed) ? Metric.LATENCY : Metric.TPS);
        double value = requireNonNullElse(metric.of(run), 0.0);
        Parameters point = run.workload().only(name -> !rules.ignored().contains(name));
        Block block = run.block();
        Partner partner = run.partner();
        if (block != null && partner != null) {
            metric = metric == Metric.CPU ? Metric.CPU : Metric.TPS;
            value = percentOfPartner(run, partner, metric);
            String reference = block.against() + (partner.revision() == null ? "" : "@" + partner.revision());
            point = point.over(Parameters.of(Map.of(History.Track.PAIRED_WITH, reference)));
            hasReference = true;
        } else if (block != null && hasReference && !failed) {
            // The reference's side did not finish, and without it the figure says more of the machine than of the
            // build.
            return;
        }
        if (revision == null || !(failed || (run.status() == RunStatus.COMPLETE && value > 0))) {
            return;
        }
        add(point, metric, value, failed, new LevelChange.Moment(runs++, count(revision, run.startMs(), failed)));
    }

    /** 0 where either figure is unknown. */
    private static double percentOfPartner(RunResult run, Partner partner, Metric metric) {
        double theirs = metric == Metric.CPU ? requireNonNullElse(partner.cpuUs(), 0.0) : partner.tps();
        return theirs > 0 ? 100 * requireNonNullElse(metric.of(run), 0.0) / theirs : 0;
    }

    private void add(Parameters point, Metric metric, double value, boolean failed, LevelChange.Moment now) {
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
        Stream<History.Change> settled = retired.changes().stream()
                .map(old -> reviewed(old, revisions.size()))
                .map(old -> old.standing().isEmpty() ? ChangeMessages.undone(old.change()) : old.change());
        Stream<History.Change> recent = find().stream()
                .map(found -> found.moves().stream().allMatch(LevelChange::undone)
                        ? ChangeMessages.undone(found.change())
                        : found.change());
        return Stream.concat(settled, recent).toList();
    }

    /**
     * Adds the runs, and returns what is to be kept of all but the newest revisions. The count of retired runs is left to
     * the caller, who drops them.
     *
     * <p>A timeline of the remaining runs cannot search its first revisions well, because it lacks those before them. So
     * the changes there are settled too.
     */
    public RetiredRevisions retire(List<RunResult> all) {
        if (all.stream().map(RunResult::revision).distinct().count() > KEPT_REVISIONS) {
            all.forEach(this::add);
        }
        int firstKept = revisions.size() - KEPT_REVISIONS;
        if (firstKept <= 0 || startMs(firstKept) <= retired.beforeMs()) {
            return retired;
        }
        int firstUnsettled = firstKept + SETTLED_REVISIONS;
        Stream<SettledChange> newlySettled = find().stream()
                .filter(found -> found.moves().get(0).revision() < firstUnsettled)
                .map(found -> new SettledChange(
                        found.change(),
                        startMs(found.moves().get(0).by()),
                        found.moves().stream()
                                .map(move -> new Step(move.track().parameters(), move.before(), move.change()))
                                .toList()));
        return new RetiredRevisions(
                startMs(firstKept),
                retired.runs(),
                startMs(firstKept + Track.WINDOW),
                Stream.concat(retired.changes().stream(), newlySettled)
                        .map(old -> reviewed(old, firstUnsettled))
                        .toList());
    }

    /** Takes away the steps that a revision before this place has undone. */
    private SettledChange reviewed(SettledChange old, int untilPlace) {
        IntPredicate later =
                place -> place < untilPlace && startMs(place) > old.byMs() && startMs(place) >= retired.searchFromMs();
        List<Step> standing = new ArrayList<>(old.standing());
        standing.removeIf(step -> {
            Track track = tracks.get(step.track());
            return track != null
                    && (old.change().shape() == History.Shape.FAILURE
                            ? track.hasResults(later)
                            : track.undoes(step.before(), step.change(), later));
        });
        return new SettledChange(old.change(), old.byMs(), standing);
    }

    private boolean isSettled(LevelChange move) {
        return startMs(move.by()) < retired.searchFromMs()
                || retired.changes().stream()
                        .anyMatch(old -> old.byMs() > startMs(move.after())
                                && old.change().id().startsWith(idPrefix(move)));
    }

    private String idPrefix(LevelChange move) {
        return id + (move.shape() == History.Shape.FAILURE ? ".failure-" : move.worse() ? ".worse-" : ".better-");
    }

    private long startMs(int place) {
        return revisions.get(place).startMs();
    }

    /** The changes that are not settled, oldest first. */
    private List<Found> find() {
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
        groups.removeIf(group -> isSettled(group.get(0)));
        groups.sort(Comparator.comparingInt(group -> found(group).run()));
        ChangeMessages messages = messages();
        Set<String> taken =
                retired.changes().stream().map(old -> old.change().id()).collect(Collectors.toSet());
        Map<String, Integer> counts = new HashMap<>();
        List<Found> changes = new ArrayList<>();
        for (List<LevelChange> group : groups) {
            String prefix = idPrefix(group.get(0));
            String changeId;
            do {
                changeId = prefix + counts.merge(prefix, 1, Integer::sum);
            } while (taken.contains(changeId));
            changes.add(new Found(messages.change(changeId, group, found(group)), group));
        }
        changes.sort(Comparator.comparingInt(found -> found.moves().get(0).revision()));
        return changes;
    }

    /** Empty until there are two revisions. */
    public Optional<HistorySnapshot> snapshot() {
        if (revisions.size() < 2) {
            return Optional.empty();
        }
        int shown = Math.max(2, Math.min(KEPT_REVISIONS, MOST_MARKS / Math.max(1, tracks.size())));
        int first = Math.max(0, revisions.size() - shown);
        History history = new History(
                variant,
                revisions.subList(first, revisions.size()),
                sortedTracks().stream()
                        .map(track -> new History.Track(track.parameters(), track.metric(), track.marks(first)))
                        .filter(track -> !track.marks().isEmpty())
                        .toList(),
                changes(),
                notes(first));
        return Optional.of(new HistorySnapshot(
                id,
                0,
                0,
                true,
                experiment,
                history.countMarks(),
                history.changes().size(),
                history));
    }

    private List<History.Note> notes(int firstShown) {
        List<History.Note> notes = new ArrayList<>();
        List<UnprovenFall> falls = sortedTracks().stream()
                .flatMap(track -> track.unprovenFall(revisions.size() - 1).stream())
                .sorted(Comparator.comparingDouble(fall -> -Math.abs(fall.change())))
                .toList();
        if (!falls.isEmpty()) {
            notes.add(messages().unproven(falls));
        }
        List<Track.Turns> turns = sortedTracks().stream()
                .flatMap(track -> track.turns(firstShown).stream())
                .toList();
        if (!turns.isEmpty()) {
            notes.add(messages().cycle(turns));
        }
        if (firstShown > 0 || retired.runs() > 0) {
            notes.add(messages().newest(revisions.size() - firstShown, retired.runs() > 0));
        }
        return notes;
    }

    private ChangeMessages messages() {
        return new ChangeMessages(variant, revisions, Parameters.varying(List.copyOf(tracks.keySet())), tracks.size());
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
