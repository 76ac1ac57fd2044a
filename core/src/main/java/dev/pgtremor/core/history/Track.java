package dev.pgtremor.core.history;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.History;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.stats.Sample;
import dev.pgtremor.core.stats.Variance;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * One set of parameters over the revisions, and the change points (cuts) between its levels.
 *
 * <p>It is tested after every run. A cut takes far more evidence to be made than to be kept, and afterwards only moves, so
 * a change is raised once although later runs keep sharpening where it began.
 */
final class Track {
    /** How many revisions back a change is sought, and the noise is measured. */
    static final int WINDOW = 200;

    /** A cut is taken back when its evidence falls below this. */
    private static final double LEAST_EVIDENCE = 3;

    /** A change over fewer revisions is reported as steps, and not as a creep. */
    static final int SHORTEST_CREEP = 5;

    /** One shape, or one place, is surely better than another if it explains this many variances more. */
    static final double SURELY_BETTER = 12;

    /** A jump of this many standard deviations shows in a single revision, and so is hardly part of a creep. */
    private static final double PLAIN_STEP = 3.5;

    /** Turns of a cycle that are not reported as changes, from this revision on. */
    record Turns(Track track, int revision, int count, int period) {}

    private final Parameters parameters;
    private final Metric metric;
    private final double leastChange;
    private final List<RevisionSample> samples = new ArrayList<>();
    private final WildRuns wildRuns = new WildRuns();
    private final List<ChangePoint> changePoints = new ArrayList<>();
    private final FailedRuns failures = new FailedRuns();

    Track(Parameters parameters, Metric metric, double leastChange) {
        this.parameters = parameters;
        this.metric = metric;
        this.leastChange = leastChange;
    }

    Parameters parameters() {
        return parameters;
    }

    Metric metric() {
        return metric;
    }

    /** Adds a run's figure, and makes a cut if the evidence for one reaches the threshold. */
    void add(double value, LevelChange.Moment now, double threshold) {
        RevisionSample sample = sampleOf(now.revision());
        sample.add(StrictMath.log(value));
        if (sample.summary().size() == 1) {
            wildRuns.reviewAll(samples);
        } else {
            wildRuns.review(samples, placeOf(now.revision()));
        }
        if (!cut(now, threshold) && !changePoints.isEmpty()) {
            ChangePoint last = changePoints.get(changePoints.size() - 1);
            if (last.period() != Cycle.NONE && samples.size() - last.at() > last.period()) {
                changePoints.set(changePoints.size() - 1, last.outOfItsCycle(now));
            }
            // Without the newest revision, which may be the beginning of the next change.
            revise(Math.max(last.latest() + 1, samples.size() - 1), true);
        }
    }

    /** Seeks a change since the last one; failing that, among the calm revisions after a rough past. */
    private boolean cut(LevelChange.Moment now, double threshold) {
        int horizon = changePoints.isEmpty()
                ? 0
                : changePoints.get(changePoints.size() - 1).horizon();
        int from = Math.max(start(changePoints.size()), samples.size() - WINDOW);
        Splits splits = splits(horizon, from, samples.size());
        int at = provenSplit(splits, horizon, from, threshold);
        if (at == 0 && samples.size() - from > 1) {
            int oldest = Math.max(horizon, samples.size() - WINDOW);
            OptionalInt calm = CalmStretch.start(samples, oldest, splits.leastVariance(), cutsSince(oldest)::get);
            if (calm.isEmpty()) {
                return false;
            }
            horizon = calm.getAsInt();
            from = Math.max(from, horizon);
            splits = splits(horizon, from, samples.size());
            at = provenSplit(splits, horizon, from, threshold);
            int calmRevisions = from + at - horizon;
            if (at == 0
                    || calmRevisions < CalmStretch.LEAST_REVISIONS
                    || !CalmStretch.isNews(
                            samples.subList(oldest, horizon),
                            calmRevisions,
                            samples.subList(from + at, samples.size()),
                            splits.change(at))) {
                return false;
            }
        }
        if (at == 0) {
            return false;
        }
        boolean afterRoughPast = horizon > start(changePoints.size());
        revise(afterRoughPast ? horizon : from + at, false);
        int period = Cycle.periodOf(samples, from + at, splits.change(at));
        changePoints.add(new ChangePoint(
                from + at,
                samples.size() - 1,
                Math.signum(splits.change(at)),
                !afterRoughPast && continuesACreep(from + at, splits.change(at), splits.variance(at), period),
                horizon,
                period,
                now));
        return true;
    }

    /** The best split, if the evidence suffices for a change there; else 0. */
    private int provenSplit(Splits splits, int horizon, int from, double threshold) {
        int at = splits.evidence() < threshold ? 0 : splits.best(place -> true).orElseThrow();
        return at > 0
                        && Math.abs(splits.change(at)) >= leastChange
                        && Medians.agree(
                                samples.subList(from, from + at),
                                samples.subList(from + at, samples.size()),
                                splits.estimate(at))
                        && (samples.size() - from - at >= WildRuns.LASTING_REVISIONS
                                || provenAsMeasured(horizon, from, threshold))
                ? at
                : 0;
    }

    private boolean provenAsMeasured(int horizon, int from, double threshold) {
        return splits(samples.stream().map(RevisionSample::untamed).toList(), horizon, from, samples.size())
                        .evidence()
                >= threshold;
    }

    private BitSet cutsSince(int oldest) {
        BitSet places = new BitSet();
        for (int level = changePoints.size(); start(level) > oldest; level--) {
            places.set(start(level));
        }
        return places;
    }

    /** A large fall that lasts up to this revision, the timeline's newest, and is not yet a change. */
    Optional<UnprovenFall> unprovenFall(int newestRevision) {
        return samples.get(samples.size() - 1).revision() == newestRevision
                ? UnprovenFall.in(this, samples, start(changePoints.size()))
                : Optional.empty();
    }

    /** The turns that go unreported, from this revision on. */
    Optional<Turns> turns(int firstRevision) {
        List<ChangePoint> turns = changePoints.stream()
                .filter(cut -> cut.period() != Cycle.NONE
                        && !cut.continues()
                        && samples.get(cut.at()).revision() >= firstRevision)
                .toList();
        return turns.stream()
                .findFirst()
                .map(first -> new Turns(this, samples.get(first.at()).revision(), turns.size(), (int)
                        Sample.upperMedian(turns.stream().mapToDouble(ChangePoint::period))));
    }

    void addFailure(LevelChange.Moment now) {
        failures.add(now);
    }

    List<LevelChange> moves() {
        List<LevelChange> moves = new ArrayList<>(new Stretches(this, samples, changePoints).moves());
        moves.addAll(failures.moves(this, samples, this::placeOf));
        return moves;
    }

    /** Returns the marks from this revision on, which is numbered 0. */
    List<History.Mark> marks(int firstRevision) {
        return new Stretches(this, samples, changePoints).marks(firstRevision);
    }

    /** Whether a level that begins at one of these revisions takes back two thirds of a change. */
    boolean undoes(double before, double change, IntPredicate revisions) {
        return IntStream.rangeClosed(1, changePoints.size())
                .filter(level -> revisions.test(samples.get(start(level)).revision()))
                .mapToDouble(level -> RevisionSample.mean(samples.subList(start(level), end(level))))
                .anyMatch(later -> (later - before) / change < 1 / 3.0);
    }

    boolean hasResults(IntPredicate revisions) {
        return samples.stream().mapToInt(RevisionSample::revision).anyMatch(revisions);
    }

    /** Moves the last cut to where the revisions up to this place put it, or takes it back. */
    private void revise(int to, boolean mayGo) {
        if (changePoints.isEmpty()) {
            return;
        }
        ChangePoint cut = changePoints.get(changePoints.size() - 1);
        if (to - cut.latest() > WINDOW) {
            return;
        }
        int from = Math.max(Math.max(start(changePoints.size() - 1), cut.horizon()), cut.at() - WINDOW);
        Splits splits = splits(cut.horizon(), from, to);
        OptionalInt at = splits.best(place -> from + place <= cut.latest() && splits.change(place) * cut.sign() > 0);
        if (at.isPresent()
                && splits.estimate(at.getAsInt()).evidence() >= LEAST_EVIDENCE
                && Math.abs(splits.change(at.getAsInt())) >= leastChange / 2) {
            changePoints.set(
                    changePoints.size() - 1, cut.movedTo(from + at.getAsInt(), Math.min(cut.latest(), to - 1)));
        } else if (mayGo) {
            changePoints.remove(changePoints.size() - 1);
        }
    }

    /** Whether one slope explains the change before and the new one about as well as two changes do. */
    private boolean continuesACreep(int at, double change, double variance, int period) {
        int first = changePoints.size() - 1;
        if (first < 0
                || changePoints.get(first).sign() * change < 0
                || (period == Cycle.NONE && changePoints.get(first).period() != Cycle.NONE)) {
            return false;
        }
        while (changePoints.get(first).continues()) {
            first--;
        }
        int from = Math.max(start(first), changePoints.get(first).horizon());
        Ramp whole = Ramp.fit(samples.subList(from, samples.size()));
        double apart = Ramp.fit(samples.subList(from, at)).squares()
                + RevisionSample.squares(samples.subList(at, samples.size()));
        boolean plain = Math.abs(change) > PLAIN_STEP * Math.sqrt(variance);
        return whole.length() >= SHORTEST_CREEP && whole.squares() - apart < (plain ? 0 : SURELY_BETTER * variance);
    }

    Splits splits(int horizon, int from, int to) {
        return splits(samples, horizon, from, to);
    }

    private Splits splits(List<RevisionSample> all, int horizon, int from, int to) {
        int oldest = Math.max(horizon, Math.min(from, to - WINDOW));
        double squares = 0;
        int degreesOfFreedom = 0;
        for (int level = 0; level <= changePoints.size(); level++) {
            int begin = Math.max(oldest, start(level));
            int end = Math.min(from, end(level));
            if (begin < end) {
                squares += RevisionSample.squares(all.subList(begin, end));
                degreesOfFreedom += end - begin - 1;
            }
        }
        return new Splits(
                all.subList(from, to),
                Variance.pooled(all.subList(oldest, to).stream()
                        .map(RevisionSample::summary)
                        .toList()),
                new Variance(squares / Math.max(1, degreesOfFreedom), degreesOfFreedom));
    }

    /** Levels are numbered from 0, and each cut begins the next. */
    int start(int level) {
        return level == 0 ? 0 : changePoints.get(level - 1).at();
    }

    int end(int level) {
        return level < changePoints.size() ? changePoints.get(level).at() : samples.size();
    }

    /** Where this revision's sample is, or would go. */
    int placeOf(int revision) {
        int place = samples.size();
        while (place > 0 && samples.get(place - 1).revision() >= revision) {
            place--;
        }
        return place;
    }

    private RevisionSample sampleOf(int revision) {
        int place = placeOf(revision);
        if (place == samples.size() || samples.get(place).revision() != revision) {
            samples.add(place, new RevisionSample(revision));
            changePoints.replaceAll(cut -> cut.afterInsertionAt(place));
        }
        return samples.get(place);
    }
}
