package dev.pgtremor.core.history;

import java.util.Arrays;
import java.util.List;

/**
 * Keeps a rare wild run from counting as noise, where it would hide the changes after it, or as the beginning of one.
 * Runs that often lie far out are a second mode, and stay as they are.
 */
final class WildRuns {
    /** Where runs were wild, the next may be too. So a change that shows only without them must last this long. */
    static final int LASTING_REVISIONS = 4;

    /** A wild run lies this many usual jumps from all that is around it. With normal noise that is about seven sigmas. */
    private static final double JUMPS = 3;

    /** The usual jump is the largest but for this many: two to and from a wild run, and one for a step. */
    private static final int UNUSUAL_JUMPS = 3;

    /** In a long history, one more jump in this many is unusual. */
    private static final int JUMPS_PER_UNUSUAL = 20;

    /** A run that is closer than this to the others does little harm, however well they agree. */
    private static final double LEAST_DISTANCE = 0.05;

    private static final int LEAST_REVISIONS = 7;

    private double limit = Double.POSITIVE_INFINITY;

    /** Measures the usual jump anew, and judges the runs of the newest revisions by it. */
    void reviewAll(List<RevisionSample> samples) {
        int from = Math.max(0, samples.size() - Track.WINDOW);
        if (samples.size() < LEAST_REVISIONS) {
            return;
        }
        // Each revision's jump is that to the next one, or half the range of its own runs if that is larger.
        double[] jumps = new double[samples.size() - from - 1];
        for (int i = 0; i < jumps.length; i++) {
            RevisionSample sample = samples.get(from + i);
            jumps[i] = Math.max(
                    sample.range() / 2, Math.abs(samples.get(from + i + 1).median() - sample.median()));
        }
        Arrays.sort(jumps);
        limit = Math.max(
                LEAST_DISTANCE, JUMPS * jumps[jumps.length - 1 - UNUSUAL_JUMPS - jumps.length / JUMPS_PER_UNUSUAL]);
        for (int place = from; place < samples.size(); place++) {
            review(samples, place);
        }
    }

    /** A lone run of the newest revision is not judged, since it may be the first of a new level. */
    void review(List<RevisionSample> samples, int place) {
        boolean newest = place == samples.size() - 1;
        if (samples.size() < LEAST_REVISIONS
                || (newest && samples.get(place).summary().size() == 1)) {
            return;
        }
        double before = place == 0 ? samples.get(2).median() : neighbour(samples, place, -1);
        double after = newest ? before : neighbour(samples, place, 1);
        samples.get(place).tame(Math.min(before, after), Math.max(before, after), limit);
    }

    /** Looks past a wilder neighbour. A sound run between that and a step would else seem wild itself. */
    private double neighbour(List<RevisionSample> samples, int place, int direction) {
        boolean wilder = excess(samples, place + direction) > Math.max(limit, excess(samples, place));
        return samples.get(place + (wilder ? 2 : 1) * direction).median();
    }

    /** How far a revision lies beyond both its neighbours; 0 at the ends. */
    private static double excess(List<RevisionSample> samples, int place) {
        if (place == 0 || place == samples.size() - 1) {
            return 0;
        }
        double toBefore = samples.get(place).median() - samples.get(place - 1).median();
        double toAfter = samples.get(place).median() - samples.get(place + 1).median();
        return toBefore * toAfter > 0 ? Math.min(Math.abs(toBefore), Math.abs(toAfter)) : 0;
    }
}
