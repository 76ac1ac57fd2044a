package dev.pgtremor.core.output;

import dev.pgtremor.core.events.IntervalSum;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Adds up the progress lines of a pgbench 9.4 that was built without threads, in which each process prints its own. */
final class ProcessProgressSum {
    private final Map<Integer, ProgressLine> round = new TreeMap<>();

    /** Returns the sum of the round before, if this line begins the next. */
    Optional<ProgressLine> add(int process, ProgressLine line) {
        Optional<ProgressLine> finished = round.containsKey(process) ? flush() : Optional.empty();
        round.put(process, line);
        return finished;
    }

    Optional<ProgressLine> flush() {
        IntervalSum sum = new IntervalSum(0, 1);
        round.values().forEach(line -> sum.add(line.figures().over(0, 1)));
        Optional<ProgressLine> all = round.values().stream()
                .map(ProgressLine::stampS)
                .max(Double::compare)
                .map(stampS -> new ProgressLine(stampS, sum.total().over(0, 0)));
        round.clear();
        return all;
    }
}
