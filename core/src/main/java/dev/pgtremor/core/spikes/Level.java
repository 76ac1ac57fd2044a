package dev.pgtremor.core.spikes;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * A figure's usual value, and how far its logarithm usually strays. Medians, so that outliers move neither.
 *
 * @param noise comparable to a standard deviation: 0.05 is about 5%
 */
record Level(double median, double noise) {
    /** Turns a median absolute deviation into the standard deviation of a normal distribution. */
    private static final double MAD_TO_SIGMA = 1.4826;

    static Level of(List<Reading> readings, ToDoubleFunction<Reading> figure) {
        return of(sorted(readings, figure));
    }

    /** From values in order. */
    static Level of(double[] values) {
        int count = values.length;
        if (count == 0) {
            return new Level(0, 0);
        }
        double median = middle(values);
        // Going outwards from the middle yields the ratios to it in order, so they need no sorting.
        double[] ratios = new double[count];
        int below = (count - 1) / 2;
        int above = below + 1;
        for (int i = 0; i <= count / 2; i++) {
            boolean down = above == count || (below >= 0 && median / values[below] <= values[above] / median);
            ratios[i] = down ? median / values[below--] : values[above++] / median;
        }
        // StrictMath throughout the detectors: every host must come to the same findings.
        return new Level(median, MAD_TO_SIGMA * StrictMath.log(middle(ratios)));
    }

    /** The logarithm of a value's ratio to this level, or 0 when either is unknown. */
    double rise(double value) {
        return median > 0 && value > 0 ? StrictMath.log(value / median) : 0;
    }

    /** The usual value alone; 0 if there is none. */
    static double medianOf(List<Reading> readings, ToDoubleFunction<Reading> figure) {
        double[] values = sorted(readings, figure);
        return values.length == 0 ? 0 : middle(values);
    }

    /** Zero stands for unknown, and is left out. */
    private static double[] sorted(List<Reading> readings, ToDoubleFunction<Reading> figure) {
        double[] values = new double[readings.size()];
        int count = 0;
        for (Reading reading : readings) {
            double value = figure.applyAsDouble(reading);
            if (value > 0) {
                values[count++] = value;
            }
        }
        Arrays.sort(values, 0, count);
        return count == values.length ? values : Arrays.copyOf(values, count);
    }

    private static double middle(double[] sorted) {
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
