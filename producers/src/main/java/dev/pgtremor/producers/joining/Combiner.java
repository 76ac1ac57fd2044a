package dev.pgtremor.producers.joining;

import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.IntervalSum;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Adds up the intervals of a run's sources on one grid. A span is handed on once every source that is still going has covered it. */
final class Combiner {
    /** Printed times are rounded to a tenth of a second. */
    private static final double SLACK_S = 0.06;
    /** Bounds the memory that a source which lags takes. */
    private static final int MOST_OPEN = 3600;

    private final double periodS;
    private final Consumer<Interval> out;
    private final Map<String, Double> coveredS = new HashMap<>();
    private final NavigableMap<Long, IntervalSum> open = new TreeMap<>();
    private long next;
    private double furthestS;
    private boolean several;

    Combiner(double periodS, Consumer<Interval> out) {
        this.periodS = periodS;
        this.out = out;
    }

    /** Holds the sums back for a source that is yet to report. */
    void expect(String source) {
        coveredS.putIfAbsent(source, 0.0);
        several |= coveredS.size() > 1;
    }

    void add(String source, Interval interval) {
        long end = (long) Math.ceil(interval.toS() / periodS);
        for (long slot = Math.max(Math.max(next, end - MOST_OPEN), (long) (interval.fromS() / periodS));
                slot < end;
                slot++) {
            open.computeIfAbsent(slot, at -> new IntervalSum(at * periodS, (at + 1) * periodS))
                    .add(interval);
        }
        coveredS.computeIfPresent(source, (same, before) -> interval.toS());
        furthestS = Math.max(furthestS, interval.toS());
        release();
    }

    /** No more is to be waited for from this source. */
    void dismiss(String source) {
        if (coveredS.remove(source) != null) {
            release();
        }
    }

    private void release() {
        double untilS = coveredS.values().stream().min(Double::compare).orElse(furthestS) + SLACK_S;
        while (!open.isEmpty() && ((open.firstKey() + 1) * periodS <= untilS || open.size() > MOST_OPEN)) {
            Map.Entry<Long, IntervalSum> done = open.pollFirstEntry();
            next = done.getKey() + 1;
            if (several) {
                out.accept(done.getValue().total());
            }
        }
    }
}
