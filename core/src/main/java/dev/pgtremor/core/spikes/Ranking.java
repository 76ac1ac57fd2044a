package dev.pgtremor.core.spikes;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * One figure of a sliding window of readings, kept in order as they come and go. Sorting the window anew for each interval
 * was most of the detector's time. A property test holds the two equal.
 */
final class Ranking {
    private final ToDoubleFunction<Reading> figure;
    private double[] values = new double[SpikeDetector.NORMAL_INTERVALS + 1];
    private int count;

    Ranking(List<Reading> readings, ToDoubleFunction<Reading> figure) {
        this.figure = figure;
        readings.forEach(this::add);
    }

    /** Zero stands for unknown, and is left out. */
    void add(Reading reading) {
        double value = figure.applyAsDouble(reading);
        if (value > 0) {
            values = count < values.length ? values : Arrays.copyOf(values, 2 * count);
            int found = Arrays.binarySearch(values, 0, count, value);
            int at = found < 0 ? -found - 1 : found;
            System.arraycopy(values, at, values, at + 1, count++ - at);
            values[at] = value;
        }
    }

    void remove(Reading reading) {
        int at = Arrays.binarySearch(values, 0, count, figure.applyAsDouble(reading));
        if (at >= 0) {
            System.arraycopy(values, at + 1, values, at, --count - at);
        }
    }

    int count() {
        return count;
    }

    /** From the lowest, which is at 0. */
    double at(int rank) {
        return values[rank];
    }

    /** 0 if there is none. */
    double median() {
        return count == 0 ? 0 : (values[(count - 1) / 2] + values[count / 2]) / 2;
    }

    double[] sorted() {
        return Arrays.copyOf(values, count);
    }
}
