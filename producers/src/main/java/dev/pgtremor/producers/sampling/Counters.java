package dev.pgtremor.producers.sampling;

import java.util.HashMap;
import java.util.Map;

/** Turns ever-growing counters into what they grew by since the last look. */
final class Counters {
    private static final String RATE = "_per_s";

    private Map<String, Double> previous = Map.of();
    private long previousNanos;

    /** A name that ends in _per_s gets a rate, and any other the growth. A counter that fell was reset, and is left out. */
    Map<String, Double> advance(Map<String, Double> current, long nanos) {
        double seconds = (nanos - previousNanos) / 1e9;
        Map<String, Double> grown = new HashMap<>();
        current.forEach((name, value) -> {
            Double before = previous.get(name);
            if (before != null && value >= before && seconds > 0) {
                grown.put(name, rounded((value - before) / (name.endsWith(RATE) ? seconds : 1)));
            }
        });
        previous = current;
        previousNanos = nanos;
        return grown;
    }

    /** Further digits would only make archives larger. */
    static double rounded(double value) {
        return Math.rint(value * 100) / 100;
    }
}
