package dev.pgtremor.producers.turns;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.PriorityQueue;

/** How long a turn must be for a workload, going by the logs of a short run without turns. */
public final class TurnLength {
    /** The first tenth of a turn does not count. It must be long enough for the straddlers to end in it. */
    public static final int SETTLING_PARTS = 10;

    /** With so many transactions a client, each one's slowest is a cold start or a hiccup, and no trait of the workload. */
    private static final int PLENTY = 10;

    private TurnLength() {}

    /**
     * The length of the transaction that a client is in at a random moment, which is what a switch cuts. Unlike the mean, it
     * shows a few long ones that take much of the time. Zero if none completed.
     */
    public static Duration straddler(List<Path> logs, int clients) throws IOException {
        PriorityQueue<Long> slowest = new PriorityQueue<>();
        long count = 0;
        double sum = 0;
        double squares = 0;
        for (Path file : logs) {
            try (Transactions log = new Transactions(file)) {
                for (; log.peek(); log.take()) {
                    count++;
                    slowest.add(Math.max(0, log.latencyUs));
                    double other = slowest.size() > clients ? slowest.remove().doubleValue() : 0;
                    sum += other;
                    squares += other * other;
                }
            }
        }
        if (count < (long) PLENTY * clients) {
            for (long latencyUs : slowest) {
                sum += (double) latencyUs;
                squares += (double) latencyUs * (double) latencyUs;
            }
        }
        return Duration.ofNanos(sum == 0 ? 0 : Math.round(1000 * squares / sum));
    }
}
