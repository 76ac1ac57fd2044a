package dev.pgtremor.core.spikes;

/**
 * Sees from medians alone that most intervals hold nothing, which spares working out the window's {@link Normal}. It
 * leaves every doubtful one to {@link Judge} and {@link Step}, and a property test holds that they agree with it.
 */
final class Glance {
    /** Under each bar of the judge's: twice the latency, 1.85 periods, and 1 / 0.6 of the throughput. */
    private static final double HARMLESS_RATIO = 1.6;

    /** Every interval of a step lies more than 1.129 times above or below the earlier level. */
    private static final double LEVEL_RATIO = 1.12;

    private Glance() {}

    /** If so, the reading has skipped no ticks, is not disturbed, and has not dipped. */
    static boolean calm(Reading reading, Rankings window, double pauseFloorMs) {
        double usualMs = window.latency().median();
        double usualTps = window.tps().median();
        if (reading.spanS() > HARMLESS_RATIO * window.span().median()
                || reading.latencyMs() > HARMLESS_RATIO * usualMs) {
            return false;
        }
        if (!reading.mean()) {
            return HARMLESS_RATIO * reading.tps() > usualTps;
        }
        // No pause is longer than one that would explain all of the scatter, the usual part included.
        double clients = Math.max(1, window.clients().median());
        double longestPauseMs = Math.sqrt(
                reading.transactions() * reading.scatterAbout(usualMs) / (reading.rateLimited() ? 1 : clients));
        double share = reading.rateLimited() ? reading.tps() / usualTps : reading.busyClients() / clients;
        return longestPauseMs < pauseFloorMs && reading.spanS() * 1000 * (1 - share) < 2 * pauseFloorMs;
    }

    /** If so, the newest of a window's readings is too near the level before the last few of them to end a step. */
    static boolean level(Reading newest, Rankings window, int readings, int lastFew) {
        Ranking ranking = newest.rateLimited() ? window.latency() : window.tps();
        double value = newest.rateLimited() ? newest.latencyMs() : newest.tps();
        // Wherever the last few rank, the median of the others lies between these two.
        int earlier = readings - lastFew;
        return ranking.count() == readings
                && value < LEVEL_RATIO * ranking.at((earlier - 1) / 2)
                && value * LEVEL_RATIO > ranking.at(earlier / 2 + lastFew);
    }
}
