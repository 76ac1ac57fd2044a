package dev.pgtremor.core.history;

import dev.pgtremor.core.events.Parameters;
import dev.pgtremor.core.results.History;
import dev.pgtremor.core.results.Metric;
import dev.pgtremor.core.stats.Estimate;
import dev.pgtremor.core.stats.Variance;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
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

    /** The evidence that must remain when the medians of the runs stand in for the means. */
    private static final double EVIDENCE_OF_MEDIANS = 100;

    /** A change over fewer revisions is reported as steps, and not as a creep. */
    private static final int SHORTEST_CREEP = 5;

    /** One shape, or one place, is surely better than another if it explains this many variances more. */
    private static final double SURELY_BETTER = 12;

    /** A jump of this many standard deviations shows in a single revision, and so is hardly part of a creep. */
    private static final double PLAIN_STEP = 3.5;

    /** One failed run may be the machine's doing. */
    private static final int LEAST_FAILURES = 2;

    /**
     * The first revision of a new level.
     *
     * @param latest the newest revision when the cut was made, beyond which it cannot move
     * @param continues it is a further stage of the creep that the cut before it belongs to
     */
    private record ChangePoint(int at, int latest, double sign, boolean continues, LevelChange.Moment found) {
        ChangePoint movedTo(int place, int newLatest) {
            return new ChangePoint(place, newLatest, sign, continues, found);
        }
    }

    private final Parameters parameters;
    private final Metric metric;
    private final double leastChange;
    private final List<RevisionSample> samples = new ArrayList<>();
    private final List<ChangePoint> changePoints = new ArrayList<>();
    private final SortedMap<Integer, List<LevelChange.Moment>> failures = new TreeMap<>();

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
        sampleOf(now.revision()).add(StrictMath.log(value));
        int from = Math.max(start(changePoints.size()), samples.size() - WINDOW);
        Splits splits = splits(from, samples.size());
        int at = splits.evidence() < threshold ? 0 : splits.best(place -> true).orElseThrow();
        if (at > 0
                && Math.abs(splits.change(at)) >= leastChange
                && mostRunsAgree(from, from + at, splits.estimate(at))) {
            revise(from + at, false);
            changePoints.add(new ChangePoint(
                    from + at,
                    samples.size() - 1,
                    Math.signum(splits.change(at)),
                    continuesACreep(from + at, splits.change(at), splits.variance(at)),
                    now));
        } else if (!changePoints.isEmpty()) {
            // Without the newest revision, which may be the beginning of the next change.
            revise(Math.max(changePoints.get(changePoints.size() - 1).latest() + 1, samples.size() - 1), true);
        }
    }

    void addFailure(LevelChange.Moment now) {
        failures.computeIfAbsent(now.revision(), revision -> new ArrayList<>()).add(now);
    }

    List<LevelChange> moves() {
        List<LevelChange> moves = new ArrayList<>();
        forEachStretch((from, to, cut, ramp) -> moves.add(move(from, to, cut, ramp)));
        failures.forEach((revision, failed) -> {
            int place = placeOf(revision);
            int before = place == 0 ? -1 : samples.get(place - 1).revision();
            boolean firstToFail = before >= 0
                    && failures.subMap(before, revision).values().stream()
                            .allMatch(earlier -> earlier.size() < LEAST_FAILURES);
            boolean noneFinished = place == samples.size() || samples.get(place).revision() != revision;
            if (firstToFail && noneFinished && failed.size() >= LEAST_FAILURES) {
                moves.add(new LevelChange(
                        this,
                        History.Shape.FAILURE,
                        0,
                        0,
                        revision,
                        before,
                        revision,
                        0,
                        failed.get(0),
                        place < samples.size()));
            }
        });
        return moves;
    }

    /** Returns the marks from this revision on, which is numbered 0. */
    List<History.Mark> marks(int firstRevision) {
        double[] levels = new double[samples.size()];
        Arrays.fill(levels, RevisionSample.mean(samples));
        forEachStretch((from, to, cut, ramp) -> IntStream.range(from == 0 ? 0 : from + ramp.last() + 1, to)
                .forEach(place -> levels[place] = ramp.levelAt(place - from)));
        return IntStream.range(placeOf(firstRevision), samples.size())
                .mapToObj(place -> new History.Mark(
                        samples.get(place).revision() - firstRevision,
                        samples.get(place).summary().size(),
                        StrictMath.exp(samples.get(place).mean()),
                        StrictMath.exp(levels[place])))
                .toList();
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

    private interface StretchVisitor {
        void visit(int from, int to, ChangePoint first, Ramp ramp);
    }

    /** Each change, with the revisions from the change before it to the one after, and the shape that fits them. */
    private void forEachStretch(StretchVisitor visitor) {
        for (int first = 0, next = 1; first < changePoints.size(); first = next++) {
            while (next < changePoints.size() && changePoints.get(next).continues()) {
                next++;
            }
            int from = start(first);
            int to = next < changePoints.size() ? changePoints.get(next).at() : samples.size();
            int at = changePoints.get(first).at() - from;
            Ramp step = Ramp.step(samples.subList(from, to), at);
            Ramp slope = Ramp.fit(samples.subList(from, to));
            boolean creeps = next > first + 1
                    || (slope.length() >= SHORTEST_CREEP
                            && slope.change() * step.change() > 0
                            && step.squares() - slope.squares()
                                    > SURELY_BETTER * splits(from, to).variance(at));
            visitor.visit(from, to, changePoints.get(first), creeps ? slope : step);
        }
    }

    private LevelChange move(int from, int to, ChangePoint cut, Ramp ramp) {
        Splits splits = splits(from, to);
        int at = cut.at() - from;
        IntSummaryStatistics likely = ramp.length() > 1
                ? IntStream.of(ramp.last() + 1, ramp.first()).summaryStatistics()
                : IntStream.range(1, to - from)
                        .filter(place -> splits.change(place) * cut.sign() > 0 || place == at)
                        .filter(place ->
                                splits.explained(at) - splits.explained(place) < SURELY_BETTER * splits.variance(at))
                        .summaryStatistics();
        boolean undone = to < samples.size()
                && undoes(
                        ramp.before(),
                        ramp.change(),
                        revision -> revision >= samples.get(to).revision());
        return new LevelChange(
                this,
                ramp.length() > 1 ? History.Shape.CREEP : History.Shape.STEP,
                ramp.before(),
                ramp.change(),
                samples.get(from + ramp.last() + 1).revision(),
                samples.get(from + likely.getMin() - 1).revision(),
                samples.get(from + likely.getMax()).revision(),
                splits.explained(at) / splits.variance(at),
                cut.found(),
                undone);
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
        int from = Math.max(start(changePoints.size() - 1), cut.at() - WINDOW);
        Splits splits = splits(from, to);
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
    private boolean continuesACreep(int at, double change, double variance) {
        int first = changePoints.size() - 1;
        if (first < 0 || changePoints.get(first).sign() * change < 0) {
            return false;
        }
        while (changePoints.get(first).continues()) {
            first--;
        }
        int from = start(first);
        Ramp whole = Ramp.fit(samples.subList(from, samples.size()));
        double apart = Ramp.fit(samples.subList(from, at)).squares()
                + RevisionSample.squares(samples.subList(at, samples.size()));
        boolean plain = Math.abs(change) > PLAIN_STEP * Math.sqrt(variance);
        return whole.length() >= SHORTEST_CREEP && whole.squares() - apart < (plain ? 0 : SURELY_BETTER * variance);
    }

    /** One wild run moves a mean, but is no change of level. */
    private boolean mostRunsAgree(int from, int at, Estimate split) {
        double sign = Math.signum(split.value());
        double[] before = signedLogs(from, at, sign);
        double[] after = signedLogs(at, samples.size(), sign);
        // Where a side has two middle runs, its median is the one that is nearer to the other side.
        double change = after[(after.length - 1) / 2] - before[before.length / 2];
        return before.length > 1
                && after.length > 1
                && change > 0
                && new Estimate(change, split.error(), split.degreesOfFreedom(), split.weight()).evidence()
                        >= EVIDENCE_OF_MEDIANS;
    }

    private double[] signedLogs(int from, int to, double sign) {
        return samples.subList(from, to).stream()
                .flatMapToDouble(RevisionSample::logs)
                .map(log -> sign * log)
                .sorted()
                .toArray();
    }

    private Splits splits(int from, int to) {
        int oldest = Math.max(0, Math.min(from, to - WINDOW));
        double squares = 0;
        int degreesOfFreedom = 0;
        for (int level = 0; level <= changePoints.size(); level++) {
            int begin = Math.max(oldest, start(level));
            int end = Math.min(from, end(level));
            if (begin < end) {
                squares += RevisionSample.squares(samples.subList(begin, end));
                degreesOfFreedom += end - begin - 1;
            }
        }
        return new Splits(
                samples.subList(from, to),
                Variance.pooled(samples.subList(oldest, to).stream()
                        .map(RevisionSample::summary)
                        .toList()),
                new Variance(squares / Math.max(1, degreesOfFreedom), degreesOfFreedom));
    }

    /** Levels are numbered from 0, and each cut begins the next. */
    private int start(int level) {
        return level == 0 ? 0 : changePoints.get(level - 1).at();
    }

    private int end(int level) {
        return level < changePoints.size() ? changePoints.get(level).at() : samples.size();
    }

    /** Where this revision's sample is, or would go. */
    private int placeOf(int revision) {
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
            changePoints.replaceAll(cut -> cut.movedTo(
                    cut.at() + (cut.at() >= place ? 1 : 0), cut.latest() + (cut.latest() >= place ? 1 : 0)));
        }
        return samples.get(place);
    }
}
