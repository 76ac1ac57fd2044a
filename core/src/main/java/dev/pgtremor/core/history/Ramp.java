package dev.pgtremor.core.history;

import java.util.List;

/**
 * A level, a straight slope, and another level, fitted to a stretch of revisions. A step is the steepest ramp.
 *
 * @param last the place of the last revision at the old level
 * @param first that of the first at the new one
 * @param squares what it leaves unexplained
 */
record Ramp(int last, int first, double before, double after, double squares) {
    /** In a longer stretch, the ends are sought among this many evenly spaced places. */
    private static final int MOST_PLACES = 250;

    /** The least-squares fit to at least two revisions. */
    static Ramp fit(List<RevisionSample> samples) {
        int size = samples.size();
        double mean = RevisionSample.mean(samples);
        double[] sums = new double[size + 1];
        double[] moments = new double[size + 1];
        for (int i = 0; i < size; i++) {
            sums[i + 1] = sums[i] + samples.get(i).mean() - mean;
            moments[i + 1] = moments[i] + i * (samples.get(i).mean() - mean);
        }
        double total = RevisionSample.squares(samples);
        Ramp best = new Ramp(0, 1, mean, mean, total);
        int stride = 1 + size / MOST_PLACES;
        for (int last = 0; last < size - 1; last += stride) {
            for (int first = size - 1; first > last; first -= stride) {
                // A regression on how far along the slope a revision is, from 0 to 1.
                double length = first - last;
                double along = (length - 1) / 2 + size - first;
                double spread = (length - 1) * (2 * length - 1) / (6 * length) + size - first - along * along / size;
                double product = (moments[first] - moments[last] - last * (sums[first] - sums[last])) / length
                        + sums[size]
                        - sums[first];
                double change = product / spread;
                if (total - change * product < best.squares) {
                    double before = mean - change * along / size;
                    best = new Ramp(last, first, before, before + change, total - change * product);
                }
            }
        }
        return best;
    }

    static Ramp step(List<RevisionSample> samples, int at) {
        List<RevisionSample> old = samples.subList(0, at);
        List<RevisionSample> since = samples.subList(at, samples.size());
        return new Ramp(
                at - 1,
                at,
                RevisionSample.mean(old),
                RevisionSample.mean(since),
                RevisionSample.squares(old) + RevisionSample.squares(since));
    }

    int length() {
        return first - last;
    }

    double change() {
        return after - before;
    }

    double levelAt(int place) {
        return before + change() * Math.max(0, Math.min(1, (place - last) / (double) length()));
    }
}
