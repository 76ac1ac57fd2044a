package dev.pgtremor.core.spikes;

/**
 * The thresholds that decide on a spike, a stall or a shift. Rises, dips and steps are logarithms of ratios.
 *
 * @param pauseFloorMs the shortest pause that matters; the only threshold that a user sets
 */
record Thresholds(double pauseFloorMs) {
    /** The fewest intervals whose median is not swayed by a cold first one and one other oddity. */
    static final int ARMED_AFTER = 5;
    /** Long enough for steady medians, and short enough to follow a drifting run. */
    static final int NORMAL_INTERVALS = 40;
    /** Once the level has moved on, this many of the latest intervals are the normal. */
    static final int RECENT_INTERVALS = 10;
    /** It has moved on when they differ from the median of all by this factor. Less makes no difference to a spike. */
    static final double MOVED_ON = 1.15;
    /** The first intervals are judged again with each new one, until the normal has this many. */
    static final int EARLY_UNTIL = 12;
    /** A level that has held for this long is the new normal. */
    static final int SHIFT_INTERVALS = 10;
    /** A run that gets faster this early is warming up. */
    static final int WARM_UP_INTERVALS = 20;
    /** Noise that was estimated from n intervals is taken (1 + this / n) times as large. */
    static final double FEW_INTERVALS = 4;
    /** The mean of this many is close to normally distributed, even for skewed latencies. */
    static final double FEW_TRANSACTIONS = 100;

    /** A Poisson count that expects 17 is zero once in 24 million tries. */
    static final double STALL_EXPECTED_TRANSACTIONS = 17;
    /** Regular clients count as stalled sooner: once this many of their slow transactions would have fitted. */
    static final double STALL_SLOW_TRANSACTIONS = 4;
    /** Just under two periods, since times are printed to a tenth of a second. */
    static final double SKIPPED_TICK_PERIODS = 1.85;
    /** Under a rate limit, throughput this many times the normal means that a queue is being worked off. */
    static final double CATCHING_UP = 1.1;

    /** Healthy runs on shared machines have single seconds up to some 1.7 times slower than their neighbours. */
    static final double SPIKE_RISE = StrictMath.log(2);
    /** An episode goes on down to this rise, so that one that hovers near the threshold stays one episode. */
    static final double LINGERING_RISE = StrictMath.log(1.5);
    /** The same for a dip. */
    static final double LINGERING_DIP = -StrictMath.log(0.75);
    /** A busy scheduler makes short pauses of its own, so one inside a slow stretch must be this many times the floor. */
    static final double INNER_PAUSE_FLOORS = 3;
    /** Half idle, a server answers several times slower whenever its cores must first wake up. */
    static final double RATE_LIMITED_FACTOR = 3;
    /** A low threshold, since the rise must also be large. */
    static final double SPIKE_SIGMAS = 3;
    /** The mean of a few transactions is skewed, so it must lie further out. */
    static final double CHANCE_SIGMAS = 6;
    /** Without a stddev, lost throughput is the only trace of a pause; a third can go missing in a healthy run. */
    static final double DIP = -StrictMath.log(0.6);

    /** On a very steady run, a step of a fifth stands out. Less than that is never a finding. */
    static final double LEAST_STEP = StrictMath.log(1.2);
    /** On a run with any noise to speak of, the level wanders by a third within a minute on its own. */
    static final double WANDER = StrictMath.log(1.4);
    /** Wander grows with second-to-second noise, and is this many times larger. */
    static final double WANDER_SIGMAS = 15;
    /** Neighbouring intervals are correlated, so ten of them are hardly surer than one. */
    static final double STEP_SIGMAS = 4;
    /** A step makes this share of its change at once. Anything slower is a ramp: a sag, or a recovery. */
    static final double SUDDEN_SHARE = 0.6;
    /** Latency at a fixed rate moves far more than latency at full speed. */
    static final double RATE_LIMITED_STEP = StrictMath.log(3);

    double innerPauseFloorMs() {
        return INNER_PAUSE_FLOORS * pauseFloorMs;
    }
}
