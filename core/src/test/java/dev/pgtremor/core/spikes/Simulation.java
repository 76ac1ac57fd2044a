package dev.pgtremor.core.spikes;

import dev.pgtremor.core.events.Interval;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A seeded benchmark, played out one transaction at a time and reported as pgbench would. */
final class Simulation {
    private final SplittableRandom random;
    private final int clients;
    private final double latencyMs;
    private final double sigma;
    private final double[] speed;
    private final double[] count;
    private final double[] sum;
    private final double[] squares;
    private final TreeMap<Double, Double> pauses = new TreeMap<>();

    /** The latest pause before any time in this span. Looking it up for each transaction took most of the time. */
    private Map.Entry<Double, Double> pause;

    private double knownFromMs;
    private double knownToMs;

    /** Latencies are log-normal with this sigma, and the machine's speed wanders by some 5% from second to second. */
    Simulation(long seed, int seconds, int clients, double latencyMs, double sigma) {
        random = new SplittableRandom(seed);
        this.clients = clients;
        this.latencyMs = latencyMs;
        this.sigma = sigma;
        speed = new double[seconds];
        count = new double[seconds];
        sum = new double[seconds];
        squares = new double[seconds];
        double wander = 0;
        for (int i = 0; i < seconds; i++) {
            wander = 0.7 * wander + 0.035 * random.nextGaussian();
            speed[i] = Math.exp(wander);
        }
    }

    /** Holds up every transaction that is in progress at this time, or starts during it. */
    Simulation pause(double atS, double lengthMs) {
        pauses.put(atS * 1000, lengthMs);
        return this;
    }

    /** The pauses of 20 to 50 ms that a healthy write run has every few seconds. */
    Simulation withHealthyPauses() {
        for (double atS = 1; atS < speed.length; atS += 1 + 6 * random.nextDouble()) {
            pause(atS, 20 + 30 * random.nextDouble());
        }
        return this;
    }

    List<Interval> atFullSpeed() {
        for (int client = 0; client < clients; client++) {
            for (double nowMs = 0; nowMs < speed.length * 1000.0; ) {
                double doneMs = finish(nowMs);
                book(doneMs, doneMs - nowMs);
                nowMs = doneMs;
            }
        }
        return intervals(false);
    }

    List<Interval> atRate(double tps) {
        PriorityQueue<Double> free = new PriorityQueue<>(Collections.nCopies(clients, 0.0));
        for (double dueMs = 0; dueMs < speed.length * 1000.0; dueMs += random.nextExponential() * 1000 / tps) {
            double doneMs = finish(Math.max(dueMs, free.remove()));
            book(doneMs, doneMs - dueMs);
            free.add(doneMs);
        }
        return intervals(true);
    }

    /** Too many transactions to play out: each second's figures are drawn, with a stddev as erratic as in real runs. */
    List<Interval> drawn() {
        for (int i = 0; i < speed.length; i++) {
            double meanMs = latencyMs * speed[i];
            double stddevMs = meanMs * Math.exp(0.35 * random.nextGaussian());
            double pausedMs = pauses.subMap(i * 1000.0, i * 1000.0 + 1000).values().stream()
                    .findFirst()
                    .orElse(0.0);
            count[i] = clients * (1000 - pausedMs) / meanMs;
            sum[i] = clients * 1000.0;
            squares[i] = count[i] * (meanMs * meanMs + stddevMs * stddevMs) + clients * pausedMs * pausedMs;
        }
        return intervals(false);
    }

    private double finish(double startMs) {
        double factor = speed[Math.min(speed.length - 1, (int) (startMs / 1000))];
        double doneMs = startMs + latencyMs * factor * Math.exp(sigma * random.nextGaussian() - sigma * sigma / 2);
        if (!(doneMs >= knownFromMs && doneMs < knownToMs)) {
            pause = pauses.floorEntry(doneMs);
            knownFromMs = doneMs;
            knownToMs = Objects.requireNonNullElse(pauses.higherKey(doneMs), Double.MAX_VALUE);
        }
        return pause == null
                ? doneMs
                : doneMs + Math.max(0, pause.getKey() + pause.getValue() - Math.max(startMs, pause.getKey()));
    }

    private void book(double doneMs, double tookMs) {
        int second = (int) (doneMs / 1000);
        if (second < count.length) {
            count[second]++;
            sum[second] += tookMs;
            squares[second] += tookMs * tookMs;
        }
    }

    private List<Interval> intervals(boolean rateLimited) {
        return IntStream.range(0, count.length)
                .mapToObj(i -> {
                    double meanMs = sum[i] / count[i];
                    Double stddevMs = count[i] == 0
                            ? null
                            : printed(Math.sqrt(Math.max(0, squares[i] / count[i] - meanMs * meanMs)));
                    return new Interval(
                            i,
                            i + 1,
                            count[i],
                            count[i] == 0 ? null : printed(meanMs),
                            stddevMs,
                            null,
                            null,
                            rateLimited,
                            rateLimited && count[i] > 0 ? printed(Math.max(0, meanMs - latencyMs)) : null,
                            null,
                            null,
                            null,
                            null,
                            null);
                })
                .toList();
    }

    private static double printed(double ms) {
        return Math.rint(ms * 1000) / 1000;
    }
}
