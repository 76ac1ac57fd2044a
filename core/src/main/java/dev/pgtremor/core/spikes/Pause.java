package dev.pgtremor.core.spikes;

/**
 * The one pause that would account for the scatter of an interval's latencies.
 *
 * <p>When C clients all wait for p, the squared distances from the usual latency grow by C p² in sum, however many
 * other transactions there are. Under a rate limit λ, the λp transactions that queue up add λp³/3.
 *
 * @param odd the scatter is more than chance and this run's own habits explain
 * @param explainsInterval the pause also accounts for the time that was lost, so this was no general slowdown
 */
record Pause(double lengthMs, boolean odd, boolean explainsInterval) {
    private static final Pause NONE = new Pause(0, false, false);

    /** The stddev must double. Real runs double it often, and the floor on the pause's length weeds those out. */
    private static final double LEAST_SCATTER_RISE = StrictMath.log(4);

    /** The scatter of real runs has a long tail, which the floor covers, so a low bar will do here. */
    private static final double SCATTER_SIGMAS = 2;

    /** One transaction in 50 million lies this far out in a log-normal tail. */
    private static final double TAIL_SIGMAS = 5.5;

    /** Where latencies scatter widely, a log-normal tail would excuse anything. */
    private static final double MOST_TAIL_STDDEVS = 40;

    /** A pause and some noise account for well over this share of the lost time; a slowdown for about a tenth. */
    private static final double LEAST_EXPLAINED_SHARE = 0.35;

    static Pause in(Reading reading, Normal normal) {
        double usualMs = normal.latency().median();
        if (!reading.mean() || usualMs == 0) {
            return NONE;
        }
        double scatter = reading.scatterAbout(usualMs);
        double excess = reading.transactions() * (scatter - normal.scatter().median());
        if (excess <= 0) {
            return NONE;
        }
        double oddRise =
                Math.max(LEAST_SCATTER_RISE, SCATTER_SIGMAS * normal.scatter().noise());
        boolean odd = scatter > normal.scatter().median() * StrictMath.exp(oddRise)
                && Math.sqrt(excess) > slowestByChanceMs(normal) - usualMs;
        if (reading.rateLimited()) {
            double queuedMs = StrictMath.cbrt(3 * excess / (normal.tps().median() / 1000));
            return new Pause(Math.min(queuedMs, Math.sqrt(excess)), odd, false);
        }
        double lengthMs = Math.sqrt(excess / normal.clients());
        double lostMs = reading.transactions() * (reading.latencyMs() - usualMs) / normal.clients();
        return new Pause(lengthMs, odd, lengthMs >= LEAST_EXPLAINED_SHARE * lostMs);
    }

    /** At a few transactions a second, one slow one doubles the stddev, and that is no event. */
    private static double slowestByChanceMs(Normal normal) {
        double usualMs = normal.latency().median();
        double variance = StrictMath.log1p(normal.scatter().median() / (usualMs * usualMs));
        double logNormalMs = usualMs * StrictMath.exp(TAIL_SIGMAS * Math.sqrt(variance) - variance / 2);
        return Math.min(logNormalMs, usualMs + MOST_TAIL_STDDEVS * normal.stddevMs());
    }
}
