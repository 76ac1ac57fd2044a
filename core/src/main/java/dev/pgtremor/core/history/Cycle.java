package dev.pgtremor.core.history;

import java.util.List;

/** Recognises a level that comes round again, as with the weekend, or a database that is loaded afresh every few weeks. */
final class Cycle {
    static final int NONE = 0;

    /** Shorter cycles pass for noise. */
    private static final int SHORTEST_PERIOD = 4;

    /** Two periods are alike if their squared differences are at most this share of what unrelated ones would have. */
    private static final double MOST_MISMATCH = 0.4;

    private Cycle() {}

    /**
     * The period of the cycle of which a change is one more turn, or {@link #NONE}. The two periods before the change must
     * be alike, and must have had the new level at this phase. The first may lack its first quarter.
     *
     * @param at the place of the first revision at the new level, which lasts to the end of the samples
     */
    static int periodOf(List<RevisionSample> samples, int at, double change) {
        int length = samples.size() - at;
        double level = RevisionSample.mean(samples.subList(at, samples.size()));
        int best = NONE;
        double bestMismatch = MOST_MISMATCH;
        for (int period = Math.max(SHORTEST_PERIOD, length + 1);
                period <= Track.WINDOW / 2 && 7 * period <= 4 * at;
                period++) {
            double before = RevisionSample.mean(samples.subList(at - period, at - period + length));
            if (Math.abs(level - before) < Math.abs(change) / 2) {
                double mismatch = mismatch(samples, at, period, change);
                // A multiple of the period fits as well as the period itself, so a longer one must fit far better.
                if (mismatch < bestMismatch) {
                    bestMismatch = mismatch / 3;
                    best = period;
                }
            }
        }
        return best;
    }

    /** Infinite where the periods do not swing by as much as half the change, since noise can look alike by chance. */
    private static double mismatch(List<RevisionSample> samples, int at, int period, double change) {
        int from = Math.max(at - period, period);
        List<RevisionSample> earlier = samples.subList(from - period, at - period);
        List<RevisionSample> later = samples.subList(from, at);
        double squares = 0;
        for (int i = 0; i < later.size(); i++) {
            double difference = later.get(i).mean() - earlier.get(i).mean();
            squares += difference * difference;
        }
        double swings = RevisionSample.squares(earlier) + RevisionSample.squares(later);
        return swings < change * change / 2 ? Double.POSITIVE_INFINITY : squares / swings;
    }
}
