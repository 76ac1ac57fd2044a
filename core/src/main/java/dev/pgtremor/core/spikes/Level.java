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
        double[] values = new double[readings.size()];
        int count = 0;
        for (Reading reading : readings) {
            double value = figure.applyAsDouble(reading);
            if (value > 0) {
                values[count++] = value;
            }
        }
        if (count == 0) {
            return new Level(0, 0);
        }
        double median = median(values, count);
        for (int i = 0; i < count; i++) {
            values[i] = Math.max(values[i] / median, median / values[i]);
        }
        // StrictMath throughout the detectors: every host must come to the same findings.
        return new Level(median, MAD_TO_SIGMA * StrictMath.log(median(values, count)));
    }

    /** The logarithm of a value's ratio to this level, or 0 when either is unknown. */
    double rise(double value) {
        return median > 0 && value > 0 ? StrictMath.log(value / median) : 0;
    }

    private static double median(double[] values, int count) {
        Arrays.sort(values, 0, count);
        return (values[(count - 1) / 2] + values[count / 2]) / 2;
    }
}
