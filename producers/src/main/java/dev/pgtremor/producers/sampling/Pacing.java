package dev.pgtremor.producers.sampling;

import java.time.Duration;
import java.util.Arrays;

/** Spaces the looks at the server's processes by what they cost it, which grows with its connections. */
final class Pacing {
    /** The server spends at most one part in this many on the query itself, which leaves room under 1% for the round trip. */
    private static final int REST_PER_COST = 200;

    private static final Duration SLOWEST = Duration.ofSeconds(10);

    /** The cheapest of these counts, since on a busy machine a look also waits for a CPU. */
    private final double[] recentMs = new double[8];

    private int looks;
    private long nextLookNanos = System.nanoTime();

    void add(double costMs) {
        recentMs[looks++ % recentMs.length] = costMs;
        Duration period = period();
        // The first glance after this time comes half a glance later, on average.
        Duration wait = period.equals(Sampler.GLANCE) ? Duration.ZERO : period.minus(Sampler.GLANCE.dividedBy(2));
        nextLookNanos = System.nanoTime() + wait.toNanos();
    }

    boolean due() {
        return System.nanoTime() - nextLookNanos >= 0;
    }

    Duration period() {
        double costMs = Arrays.stream(recentMs, 0, Math.min(looks, recentMs.length))
                .min()
                .orElse(0);
        return Duration.ofMillis(
                Math.max(Sampler.GLANCE.toMillis(), Math.min(SLOWEST.toMillis(), Math.round(costMs * REST_PER_COST))));
    }
}
