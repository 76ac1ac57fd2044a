package dev.pgtremor.core.spikes;

import dev.pgtremor.core.stats.Sample;
import java.util.Arrays;

/**
 * One figure's values over a sliding window, kept sorted so that the median costs nothing. Zero stands for unknown, and
 * is left out. The detectors use StrictMath throughout, because every host must come to the same findings.
 */
final class Level {
    private final double[] sorted = new double[Thresholds.NORMAL_INTERVALS];
    private int count;
    private double noise = Double.NaN;

    void add(double value) {
        if (value > 0) {
            int found = Arrays.binarySearch(sorted, 0, count, value);
            int at = found < 0 ? -found - 1 : found;
            System.arraycopy(sorted, at, sorted, at + 1, count++ - at);
            sorted[at] = value;
            noise = Double.NaN;
        }
    }

    void remove(double value) {
        int at = Arrays.binarySearch(sorted, 0, count, value);
        if (at >= 0) {
            System.arraycopy(sorted, at + 1, sorted, at, --count - at);
            noise = Double.NaN;
        }
    }

    /** 0 if there is no value. */
    double median() {
        return count == 0 ? 0 : Sample.medianOfSorted(sorted, count);
    }

    /** 0 if there is no value. */
    double highest() {
        return count == 0 ? 0 : sorted[count - 1];
    }

    /** The standard deviation of the figure's logarithm, estimated from the MAD: 0.05 is about 5%. */
    double noise() {
        if (count > 0 && Double.isNaN(noise)) {
            noise = Sample.MAD_TO_SIGMA * StrictMath.log(medianRatio());
        }
        return count == 0 ? 0 : noise;
    }

    /** The median of the values' ratios to their median. They grow from the middle outwards, so two sorted halves are merged. */
    private double medianRatio() {
        double median = median();
        int below = (count - 1) / 2;
        int above = below + 1;
        double before = 0;
        double ratio = 0;
        for (int taken = 0; taken <= count / 2; taken++) {
            double down = below >= 0 ? median / sorted[below] : Double.POSITIVE_INFINITY;
            double up = above < count ? sorted[above] / median : Double.POSITIVE_INFINITY;
            before = ratio;
            ratio = Math.min(down, up);
            if (down <= up) {
                below--;
            } else {
                above++;
            }
        }
        return count % 2 == 1 ? ratio : (before + ratio) / 2;
    }

    /** The logarithm of a value's ratio to the median, or 0 when either is unknown. */
    double rise(double value) {
        return count > 0 && value > 0 ? StrictMath.log(value / median()) : 0;
    }
}
