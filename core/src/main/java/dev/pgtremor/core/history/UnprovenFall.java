package dev.pgtremor.core.history;

import dev.pgtremor.core.stats.Sample;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The newest revisions of a track are far worse than those before them, but are not yet a change.
 *
 * @param revision the first of them
 * @param change in the logarithm of the metric
 */
record UnprovenFall(Track track, int revision, double change) {
    private static final double LEAST_FALL = 0.05;

    /** For a track that is too short to show its noise. */
    private static final double LEAST_EARLY_FALL = 0.1;

    /** A fall is this many median jumps between revisions: nearly four sigmas, with normal noise. */
    private static final double JUMPS = 4;

    private static final int LEAST_JUMPS = 3;

    /** A fall that is still unproven after this many revisions is no longer news. */
    private static final int LONGEST = 5;

    /** The usual jump is taken from at most this many revisions. */
    private static final int RECENT_REVISIONS = 20;

    /** {@code levelStart} is the place of the track's newest cut. */
    static Optional<UnprovenFall> in(Track track, List<RevisionSample> samples, int levelStart) {
        int worse = -track.metric().goodSign();
        // This is asked after every run, and as a rule ends here.
        double newest = samples.get(samples.size() - 1).median();
        if (samples.subList(Math.max(levelStart, samples.size() - LONGEST - LEAST_JUMPS), samples.size()).stream()
                .allMatch(sample -> worse * (newest - sample.mean()) < LEAST_FALL)) {
            return Optional.empty();
        }
        for (int at = samples.size() - 1; at > levelStart && at >= samples.size() - LONGEST; at--) {
            double before = Sample.median(samples.subList(Math.max(levelStart, at - LEAST_JUMPS), at).stream()
                    .mapToDouble(RevisionSample::mean));

            double least = leastFall(samples, at);
            List<RevisionSample> since = samples.subList(at, samples.size());
            double change = RevisionSample.mean(since) - before;
            boolean begins = worse * (samples.get(at - 1).mean() - before) < least;
            if (begins
                    && since.stream().allMatch(sample -> worse * (sample.median() - before) >= least)
                    && worse * change >= least) {
                return Cycle.periodOf(samples, at, change) == Cycle.NONE
                        ? Optional.of(new UnprovenFall(track, samples.get(at).revision(), change))
                        : Optional.empty();
            }
        }
        return Optional.empty();
    }

    private static double leastFall(List<RevisionSample> samples, int at) {
        if (at <= LEAST_JUMPS) {
            return LEAST_EARLY_FALL;
        }
        double jump = Sample.median(IntStream.range(Math.max(1, at - RECENT_REVISIONS), at)
                .mapToDouble(place -> Math.abs(
                        samples.get(place).mean() - samples.get(place - 1).mean())));
        return Math.max(LEAST_FALL, JUMPS * jump);
    }
}
