package dev.pgtremor.core.spikes;

import java.util.List;

/**
 * What a run's recent undisturbed intervals were like.
 *
 * @param scatter of single latencies about the usual mean, in ms²
 * @param clients how many were busy at once
 */
record Normal(int intervals, Level tps, Level latency, Level scatter, double clients, double periodS, int threads) {
    /** Noise that was judged from n intervals is taken (1 + this / n) times as large. */
    private static final double FEW_INTERVALS = 4;

    /** The mean of this many is close to normally distributed, even for skewed latencies. */
    private static final double FEW_TRANSACTIONS = 100;

    static Normal of(List<Reading> readings) {
        return of(readings, Rankings.of(readings));
    }

    static Normal of(List<Reading> readings, Rankings ranked) {
        Level latency = Level.of(ranked.latency().sorted());
        return new Normal(
                readings.size(),
                Level.of(ranked.tps().sorted()),
                latency,
                Level.of(readings, reading -> reading.scatterAbout(latency.median())),
                Math.max(1, ranked.clients().median()),
                ranked.span().median(),
                readings.get(readings.size() - 1).threads());
    }

    boolean betterThan(Normal before, boolean rateLimited) {
        return rateLimited ? latency.median() < before.latency.median() : tps.median() > before.tps.median();
    }

    double stddevMs() {
        return Math.sqrt(scatter.median());
    }

    /** Never less than the standard error of a mean of so few transactions. */
    double latencyNoise(Reading reading) {
        double variation = reading.mean() && latency.median() > 0 ? stddevMs() / latency.median() : 1;
        return Math.max(doubted(latency.noise()), variation / Math.sqrt(expected(reading)));
    }

    /** Never less than that of a Poisson count. */
    double tpsNoise(Reading reading) {
        return Math.max(doubted(tps.noise()), 1 / Math.sqrt(expected(reading)));
    }

    /** Whether so few transactions are expected that one of them can sway the interval's figures. */
    boolean few(Reading reading) {
        return expected(reading) < FEW_TRANSACTIONS;
    }

    /** Whether throughput varies less than half as much as a Poisson count would. */
    boolean regular() {
        return doubted(tps.noise()) < 0.5 / Math.sqrt(tps.median() * periodS);
    }

    double doubted(double noise) {
        return noise * (1 + FEW_INTERVALS / intervals);
    }

    private double expected(Reading reading) {
        return Math.max(1, tps.median() * reading.spanS());
    }
}
