package dev.pgtremor.core.history;

import dev.pgtremor.core.results.History;
import dev.pgtremor.core.stats.Sample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/** Describes the changes that a {@link Track} has found: their shape, their size and their likely place. It only reads. */
final class Stretches {
    private final Track track;
    private final List<RevisionSample> samples;
    private final List<ChangePoint> changePoints;

    Stretches(Track track, List<RevisionSample> samples, List<ChangePoint> changePoints) {
        this.track = track;
        this.samples = samples;
        this.changePoints = changePoints;
    }

    List<LevelChange> moves() {
        List<LevelChange> moves = new ArrayList<>();
        forEachStretch((from, to, cut, ramp) -> {
            if (cut.period() == Cycle.NONE) {
                moves.add(move(from, to, cut, ramp));
            }
        });
        return moves;
    }

    /** Returns the marks from this revision on, which is numbered 0. */
    List<History.Mark> marks(int firstRevision) {
        // A rough past has no level but its own results.
        double[] levels = samples.stream().mapToDouble(RevisionSample::mean).toArray();
        if (changePoints.isEmpty()) {
            Arrays.fill(levels, RevisionSample.mean(samples));
        }
        forEachStretch(
                (from, to, cut, ramp) -> IntStream.range(from == cut.horizon() ? from : from + ramp.last() + 1, to)
                        .forEach(place -> levels[place] = ramp.levelAt(place - from)));
        return IntStream.range(track.placeOf(firstRevision), samples.size())
                .mapToObj(place -> new History.Mark(
                        samples.get(place).revision() - firstRevision,
                        samples.get(place).summary().size(),
                        StrictMath.exp(Sample.of(samples.get(place).measured()).mean()),
                        StrictMath.exp(levels[place])))
                .toList();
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
            int horizon = changePoints.get(first).horizon();
            int from = Math.max(track.start(first), horizon);
            // The level ends where the next begins, or earlier where the calm before that one does.
            int calm = next < changePoints.size() ? changePoints.get(next).horizon() : 0;
            int to = calm > track.start(next) ? calm : next < changePoints.size() ? track.end(next) : provenEnd();
            int at = changePoints.get(first).at() - from;
            Ramp step = Ramp.step(samples.subList(from, to), at);
            Ramp slope = Ramp.fit(samples.subList(from, to));
            boolean creeps = next > first + 1
                    || (slope.length() >= Track.SHORTEST_CREEP
                            && slope.change() * step.change() > 0
                            && step.squares() - slope.squares()
                                    > Track.SURELY_BETTER
                                            * track.splits(horizon, from, to).variance(at));
            visitor.visit(from, to, changePoints.get(first), creeps ? slope : step);
        }
    }

    /** Where the newest level ends. A fall that is not yet proven is no part of it, or it would swell the change before. */
    private int provenEnd() {
        return UnprovenFall.in(track, samples, track.start(changePoints.size()))
                .map(fall -> track.placeOf(fall.revision()))
                .orElse(samples.size());
    }

    private LevelChange move(int from, int to, ChangePoint cut, Ramp ramp) {
        Splits splits = track.splits(cut.horizon(), from, to);
        int at = cut.at() - from;
        IntSummaryStatistics likely = ramp.length() > 1
                ? IntStream.of(ramp.last() + 1, ramp.first()).summaryStatistics()
                : IntStream.range(1, to - from)
                        .filter(place -> splits.change(place) * cut.sign() > 0 || place == at)
                        .filter(place -> splits.explained(at) - splits.explained(place)
                                < Track.SURELY_BETTER * splits.variance(at))
                        .summaryStatistics();
        boolean undone = to < samples.size()
                && track.undoes(
                        ramp.before(),
                        ramp.change(),
                        revision -> revision >= samples.get(to).revision());
        return new LevelChange(
                track,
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
}
