package dev.pgtremor.core.spikes;

/**
 * The one pause that would account for the scatter of an interval's latencies.
 *
 * <p>When C clients all wait for p, the squared distances from the usual latency grow by C p² in sum, however many
 * other transactions there are. Under a rate limit λ, the λp transactions that queue up add λp³/3.
 *
 * @param surelyMs the length that remains when one slow transaction has been put down to chance
 * @param odd the scatter is more than this run's own habits explain
 * @param explainsInterval the pause also accounts for the time that was lost, so this was no general slowdown
 */
record Pause(double lengthMs, double surelyMs, boolean odd, boolean explainsInterval) {
    private static final Pause NONE = new Pause(0, 0, false, false);

    /** The stddev must double. Real runs double it often, and the floor on the pause's length weeds those out. */
    private static final double LEAST_SCATTER_RISE = StrictMath.log(4);

    /** A low bar, since the pause must also be longer than the floor. */
    private static final double SCATTER_SIGMAS = 3;

    /** In a jittery run it is enough to be half as long again as the longest pause of the normal. */
    private static final double BEYOND_THE_HIGHEST = 1.5;
    /** So far the mean of a few transactions may stray without counting as scatter. */
    private static final double STRAY_SIGMAS = 5;

    /** One transaction in 50 million lies this far out in a log-normal tail. */
    private static final double TAIL_SIGMAS = 5.5;

    /** Where latencies scatter widely, a log-normal tail would excuse anything. */
    private static final double MOST_TAIL_STDDEVS = 40;

    /** A pause and some noise account for well over this share of the lost time; a slowdown for about a tenth. */
    private static final double LEAST_EXPLAINED_SHARE = 0.35;

    static Pause in(Reading reading, Normal normal) {
        double usualMs = normal.latency.median();
        if (!reading.mean() || usualMs == 0) {
            return NONE;
        }
        Level usualScatter = normal.scatter();
        double excess = reading.transactions() * (reading.scatterAbout(usualMs) - usualScatter.median());
        if (excess <= 0) {
            return NONE;
        }
        double leastRise = SCATTER_SIGMAS * usualScatter.noise();
        double chanceMs = slowestByChanceMs(reading, normal) - usualMs;
        if (!normal.few(reading) && normal.readings().size() >= Thresholds.RECENT_INTERVALS) {
            // So many transactions have shown what this run does by chance.
            double beyond = BEYOND_THE_HIGHEST * BEYOND_THE_HIGHEST * usualScatter.highest();
            leastRise = Math.min(leastRise, usualScatter.rise(beyond));
            chanceMs = Math.min(
                    chanceMs, Math.sqrt(reading.transactions() * (usualScatter.highest() - usualScatter.median())));
        }
        leastRise = Math.max(LEAST_SCATTER_RISE, leastRise);
        double oddScatter = usualScatter.median() * StrictMath.exp(leastRise);
        double mostStray = normal.few(reading) ? StrictMath.exp(STRAY_SIGMAS * normal.latencyNoise(reading)) : 1;
        double stray = Math.max(1, Math.min(reading.latencyMs() / usualMs, mostStray));
        boolean odd = reading.scatterAbout(usualMs * stray) > oddScatter * stray * stray;
        double sureExcess = Math.max(0, excess - chanceMs * chanceMs);
        if (reading.rateLimited()) {
            return new Pause(queuedMs(excess, normal), queuedMs(sureExcess, normal), odd, false);
        }
        double lengthMs = Math.sqrt(excess / normal.clients());
        double lostMs = reading.transactions() * (reading.latencyMs() - usualMs) / normal.clients();
        return new Pause(
                lengthMs, Math.sqrt(sureExcess / normal.clients()), odd, lengthMs >= LEAST_EXPLAINED_SHARE * lostMs);
    }

    /** A cheap upper bound: the pause that would explain all of the scatter, the usual part included. */
    static double longestPossibleMs(Reading reading, Normal normal) {
        double squares = reading.transactions() * reading.scatterAbout(normal.latency.median());
        return Math.sqrt(squares / (reading.rateLimited() ? 1 : normal.clients()));
    }

    /** When arrivals are sparse there is no queue, and a pause is as long as the one transaction that met it. */
    private static double queuedMs(double excess, Normal normal) {
        return Math.min(StrictMath.cbrt(3 * excess / (normal.tps.median() / 1000)), Math.sqrt(excess));
    }

    /** At a few transactions a second, one slow one doubles the stddev, and that is no event. */
    private static double slowestByChanceMs(Reading reading, Normal normal) {
        double usualMs = normal.latency.median();
        // The stddev of a few transactions says little; how far their mean strays between intervals may say more.
        double variation = normal.few(reading)
                ? normal.inflatedNoise(normal.latency) * Math.sqrt(normal.tps.median() * normal.periodS())
                : 0;
        double stddevMs = Math.max(normal.stddevMs(), Math.min(1, variation) * usualMs);
        double variance = StrictMath.log1p(stddevMs * stddevMs / (usualMs * usualMs));
        double logNormalMs = usualMs * StrictMath.exp(TAIL_SIGMAS * Math.sqrt(variance) - variance / 2);
        return Math.min(logNormalMs, usualMs + MOST_TAIL_STDDEVS * stddevMs);
    }
}
