package dev.pgtremor.core.spikes;

/** Holds one interval against the normal. To be disturbed it must be both odd for this run, and large enough to matter. */
record Judge(Normal normal, double pauseFloorMs) {
    /** A Poisson count that expects 17 is zero once in 24 million tries. */
    private static final double STALL_EXPECTED_TRANSACTIONS = 17;

    /** Clients that are twice as regular as chance are stalled sooner: once this many of their slow transactions would have fitted. */
    private static final double STALL_SLOW_TRANSACTIONS = 4;

    /** Just under two periods, since times are printed to a tenth of a second. */
    private static final double SKIPPED_TICK_PERIODS = 1.85;

    /** Healthy runs on shared machines have single seconds up to some 1.7 times slower than their neighbours. */
    private static final double SPIKE_RISE = StrictMath.log(2);

    /** A disturbance goes on down to this, so that one that hovers near the bar stays one episode. */
    private static final double LINGERING_RISE = StrictMath.log(1.6);

    /** Half idle, a server answers several times slower whenever its cores must first wake up. */
    private static final double RATE_LIMITED_FACTOR = 3;

    private static final double SPIKE_SIGMAS = 3;

    /** Few transactions have a skewed mean, so their chance gets a wider berth than the run's habits. */
    private static final double CHANCE_SIGMAS = 6;

    /** Without a stddev, lost throughput is the only trace of a pause; a third can go missing in a healthy run. */
    private static final double DIP = -StrictMath.log(0.6);

    /** Whether so long without a transaction is more than slow transactions or sparse arrivals explain. */
    boolean stalled(double silentS, boolean rateLimited) {
        double silentMs = silentS * 1000;
        double usualMs = normal.latency().median();
        if (normal.tps().median() * silentS >= STALL_EXPECTED_TRANSACTIONS) {
            return silentMs > usualMs + 2 * normal.stddevMs();
        }
        return !rateLimited
                && normal.regular()
                && usualMs > 0
                && normal.tps().median() * silentS >= STALL_SLOW_TRANSACTIONS * 2
                && silentMs > STALL_SLOW_TRANSACTIONS * (usualMs + 4 * normal.stddevMs());
    }

    /** A long gap that ends on the grid at the usual throughput only means that lines were cut from the log. */
    boolean skippedTicks(Reading reading) {
        double periods = reading.spanS() / normal.periodS();
        boolean onGrid = Math.abs(periods - Math.rint(periods)) < 0.05;
        return normal.periodS() > 0
                && periods >= SKIPPED_TICK_PERIODS
                && (!onGrid || reading.tps() < 0.75 * normal.tps().median());
    }

    boolean disturbed(Reading reading) {
        return paused(reading) || slow(reading, SPIKE_RISE);
    }

    boolean stillDisturbed(Reading reading) {
        return paused(reading) || slow(reading, LINGERING_RISE) || (!reading.mean() && dipped(reading));
    }

    boolean paused(Reading reading) {
        Pause pause = Pause.in(reading, normal);
        return pause.odd() && pause.surelyMs() >= pauseFloorMs;
    }

    /**
     * Throughput fell, and latency does not show why. That is how a pause looks while it is still going on, and also how
     * a partial interval or lost clients look, so the next interval has to tell.
     */
    boolean dipped(Reading reading) {
        if (reading.threads() < normal.threads()) {
            return false;
        }
        double fall = -normal.tps().rise(reading.tps());
        if (reading.mean()) {
            double missingMs = reading.spanS()
                    * 1000
                    * (1
                            - (reading.rateLimited()
                                    ? reading.tps() / normal.tps().median()
                                    : reading.busyClients() / normal.clients()));
            return missingMs >= 2 * pauseFloorMs
                    && fall > SPIKE_SIGMAS / Math.sqrt(Math.max(1, reading.transactions()));
        }
        double sigmas = normal.few(reading) ? CHANCE_SIGMAS * 2 : SPIKE_SIGMAS;
        return fall > Math.max(DIP, sigmas * normal.tpsNoise(reading));
    }

    private boolean slow(Reading reading, double leastRise) {
        double rise = normal.latency().rise(reading.latencyMs());
        double share = leastRise / SPIKE_RISE;
        double sigmas = normal.few(reading) ? CHANCE_SIGMAS : SPIKE_SIGMAS;
        if (normal.few(reading) && reading.mean() && Pause.in(reading, normal).surelyMs() < pauseFloorMs) {
            return false;
        }
        if (rise <= share * sigmas * normal.latencyNoise(reading)) {
            return false;
        }
        if (reading.rateLimited()) {
            return rise > RATE_LIMITED_FACTOR * leastRise;
        }
        // Clients that wait for each answer lose throughput when it matters. A percentile alone jumps too easily.
        double fall = -normal.tps().rise(reading.tps());
        return rise > leastRise
                && fall > leastRise / 2
                && reading.spanS() * 1000 * -StrictMath.expm1(-fall) >= pauseFloorMs;
    }
}
