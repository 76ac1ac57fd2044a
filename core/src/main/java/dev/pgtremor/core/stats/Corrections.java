package dev.pgtremor.core.stats;

import java.util.stream.DoubleStream;

/** Corrections for multiple tests. Each returns the largest p-value that still counts, or -1 if none does. */
public final class Corrections {
    private Corrections() {}

    /** Holm's step-down method: the chance of any false discovery is at most alpha. */
    public static double holm(DoubleStream pValues, double alpha) {
        double[] sorted = pValues.sorted().toArray();
        double limit = -1;
        for (int i = 0; i < sorted.length && sorted[i] <= alpha / (sorted.length - i); i++) {
            limit = sorted[i];
        }
        return limit;
    }

    /** Benjamini and Hochberg's step-up method: on average, at most this share of the discoveries is false. */
    public static double benjaminiHochberg(DoubleStream pValues, double rate) {
        double[] sorted = pValues.sorted().toArray();
        for (int i = sorted.length - 1; i >= 0; i--) {
            if (sorted[i] <= rate * (i + 1) / sorted.length) {
                return sorted[i];
            }
        }
        return -1;
    }
}
