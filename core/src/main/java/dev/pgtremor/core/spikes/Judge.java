package dev.pgtremor.core.spikes;

/** Holds one interval against the normal. To be disturbed it must be both odd for this run, and large enough to matter. */
record Judge(Normal normal, Thresholds thresholds) {
    /** Whether so long without a transaction is more than slow transactions or sparse arrivals explain. */
    boolean stalled(double silentS, boolean rateLimited) {
        double silentMs = silentS * 1000;
        double usualMs = normal.latency.median();
        if (normal.tps.median() * silentS >= Thresholds.STALL_EXPECTED_TRANSACTIONS) {
            return silentMs > usualMs + 2 * normal.stddevMs();
        }
        return !rateLimited
                && normal.regular()
                && usualMs > 0
                && normal.tps.median() * silentS >= Thresholds.STALL_SLOW_TRANSACTIONS * 2
                && silentMs > Thresholds.STALL_SLOW_TRANSACTIONS * (usualMs + 4 * normal.stddevMs());
    }

    /** A long gap that ends on the grid at the usual throughput only means that lines were cut from the log. */
    boolean skippedTicks(Reading reading) {
        double periods = reading.spanS() / normal.periodS();
        boolean onGrid = Math.abs(periods - Math.rint(periods)) < 0.05;
        return periods >= Thresholds.SKIPPED_TICK_PERIODS && (!onGrid || reading.tps() < 0.75 * normal.tps.median());
    }

    boolean disturbed(Reading reading) {
        return paused(reading) || slow(reading, Thresholds.SPIKE_RISE);
    }

    boolean stillDisturbed(Reading reading) {
        return paused(reading)
                || slow(reading, Thresholds.LINGERING_RISE)
                || (!reading.mean() && (dipped(reading) || stillLow(reading)));
    }

    /** Whether it is nearer to a spike than to the normal, as the intervals of a run that is warming up are. */
    boolean slowerThanUsual(Reading reading) {
        return reading.rateLimited()
                ? normal.latency.rise(reading.latencyMs()) > Thresholds.SPIKE_RISE
                : -normal.tps.rise(reading.tps()) > Thresholds.LINGERING_DIP;
    }

    private boolean stillLow(Reading reading) {
        double fall = -normal.tps.rise(reading.tps());
        return reading.threads() >= normal.threads()
                && fall > Math.max(Thresholds.LINGERING_DIP, normal.tpsNoise(reading));
    }

    boolean paused(Reading reading) {
        if (Pause.longestPossibleMs(reading, normal) < thresholds.pauseFloorMs()) {
            return false;
        }
        Pause pause = Pause.in(reading, normal);
        return pause.odd() && pause.surelyMs() >= thresholds.pauseFloorMs();
    }

    /**
     * Throughput fell, and latency does not show why. That is how a pause looks while it is still going on, and also how
     * a partial interval or lost clients look, so the next interval has to tell.
     */
    boolean dipped(Reading reading) {
        if (reading.threads() < normal.threads()) {
            return false;
        }
        double fall = -normal.tps.rise(reading.tps());
        if (reading.mean()) {
            double share = reading.rateLimited()
                    ? reading.tps() / normal.tps.median()
                    : reading.busyClients() / normal.clients();
            double missingMs = reading.spanS() * 1000 * (1 - share);
            return missingMs >= 2 * thresholds.pauseFloorMs()
                    && fall > Thresholds.SPIKE_SIGMAS / Math.sqrt(Math.max(1, reading.transactions()));
        }
        double sigmas = normal.few(reading) ? Thresholds.CHANCE_SIGMAS * 2 : Thresholds.SPIKE_SIGMAS;
        return fall > Thresholds.DIP && fall > sigmas * normal.tpsNoise(reading);
    }

    private boolean slow(Reading reading, double leastRise) {
        double rise = normal.latency.rise(reading.latencyMs());
        if (rise <= (reading.rateLimited() ? Thresholds.RATE_LIMITED_FACTOR : 1) * leastRise) {
            return false;
        }
        // Clients that wait for each answer lose throughput when it matters. A percentile alone jumps too easily.
        double fall = -normal.tps.rise(reading.tps());
        double lostMs = reading.spanS() * 1000 * -StrictMath.expm1(-fall);
        boolean few = normal.few(reading);
        double sigmas = few ? Thresholds.CHANCE_SIGMAS : Thresholds.SPIKE_SIGMAS;
        return (reading.rateLimited() || (fall > leastRise / 2 && lostMs >= thresholds.pauseFloorMs()))
                && !(few && reading.mean() && Pause.in(reading, normal).surelyMs() < thresholds.pauseFloorMs())
                && rise > leastRise / Thresholds.SPIKE_RISE * sigmas * normal.latencyNoise(reading);
    }
}
