package dev.pgtremor.core.course;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.detection.Detector;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.detection.Stateful;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.stats.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a warm-up and a drift in a run's throughput, which it keeps in at most 120 buckets. */
public final class Trend implements Detector, Stateful<Trend.State> {
    private static final int MOST_BUCKETS = 120;
    /** A shorter run has no second half that could show the level. */
    private static final int FEWEST_FOR_WARM_UP = 12;
    /** Nearly every run has a cold second or two. */
    private static final int SHORTEST_WARM_UP = 3;
    /** A warm-up must cost this much of its throughput; and it is over within a third of this of the level. */
    private static final double WARM_UP_LOSS = StrictMath.log(1.3);
    /** Over less, a machine's own wander often looks like a steady trend. */
    private static final int FEWEST_FOR_DRIFT = 25;

    private static final int DRIFT_PARTS = 5;
    private static final double LEAST_DRIFT = StrictMath.log(1.1);
    /** Neighbouring intervals are correlated, so the threshold is far above the standard error of a part. */
    private static final double SIGMAS = 4;
    /** Where one step makes up more of the change, it is a shift. */
    private static final double LARGEST_STEP_SHARE = 0.55;

    /** A shift in the middle of a part shows as two steps. */
    private static final double LARGEST_PAIR_SHARE = 0.85;

    record Bucket(double fromS, double toS, double tps, int intervals) {
        Bucket and(Bucket later) {
            return new Bucket(
                    fromS,
                    later.toS,
                    (tps * intervals + later.tps * later.intervals) / (intervals + later.intervals),
                    intervals + later.intervals);
        }
    }

    record State(
            List<Bucket> buckets,
            int intervalsPerBucket,
            boolean steppedUp,
            @Nullable Double firstFallS) {}

    private final List<Bucket> buckets = new ArrayList<>();
    private int intervalsPerBucket = 1;
    private boolean steppedUp;
    /** When the first sag or shift for the worse began. */
    private @Nullable Double firstFallS;

    /** It reports only at the end, since a run that was cut short may yet go on. */
    @Override
    public List<Remark> accept(Event event, RunContext run) {
        if (event.data() instanceof Interval interval && event.source().equals(Event.CLIENT)) {
            add(interval);
        }
        return event.data() instanceof RunEnd ? remarks() : List.of();
    }

    /** What an episode has told is not told again: its intervals are no warm-up, and its fall is no drift. */
    @Override
    public boolean absorbs(Finding episode, boolean better) {
        double fromS = requireNonNullElse(episode.fromS(), 0.0);
        double toS = requireNonNullElse(episode.toS(), fromS);
        steppedUp |= better;
        if (episode.kind() == Finding.Kind.SPIKE || episode.kind() == Finding.Kind.STALL) {
            buckets.removeIf(bucket -> bucket.fromS() >= fromS && bucket.toS() <= toS);
        } else if (!better && firstFallS == null) {
            firstFallS = fromS;
        }
        return false;
    }

    /** @deprecated a detector hears of shifts through {@link #absorbs} */
    @Deprecated
    public void steppedUp() {
        steppedUp = true;
    }

    /** A rate limit fixes throughput, and silence is a stall or the time to connect; neither is kept. */
    public void add(Interval interval) {
        if (interval.rateLimited() || interval.tps() == 0 || interval.spanS() == 0) {
            return;
        }
        Bucket next = new Bucket(interval.fromS(), interval.toS(), interval.tps(), 1);
        int last = buckets.size() - 1;
        if (last >= 0 && buckets.get(last).intervals() < intervalsPerBucket) {
            buckets.set(last, buckets.get(last).and(next));
            return;
        }
        if (buckets.size() == MOST_BUCKETS) {
            for (int i = 0; i < MOST_BUCKETS / 2; i++) {
                buckets.set(i, buckets.get(i).and(buckets.remove(i + 1)));
            }
            intervalsPerBucket *= 2;
        }
        buckets.add(next);
    }

    /** What the whole run shows. */
    public List<Remark> remarks() {
        int cold = coldBuckets();
        List<Remark> remarks = new ArrayList<>();
        if (cold > 0 && !steppedUp && !fellBack(cold)) {
            double settledS = buckets.get(cold - 1).toS();
            String message = "it took " + Figures.rounded(settledS) + " s to settle: tps from "
                    + Figures.rounded(buckets.get(0).tps()) + " to "
                    + Figures.rounded(StrictMath.exp(level(secondHalf())))
                    + "; compare with --skip " + (long) Math.ceil(settledS) + "s";
            remarks.add(new Remark(Finding.Kind.WARM_UP, false, 0, settledS, message));
        }
        if (firstFallS == null) {
            drift(buckets.subList(cold, buckets.size())).ifPresent(remarks::add);
        }
        return remarks;
    }

    /** A slow start is the first tooth of a saw, and no warm-up, if the run falls within it or later falls as low again. */
    private boolean fellBack(int cold) {
        if (firstFallS == null) {
            return false;
        }
        double coldLevel = level(buckets.subList(cold / 2, cold));
        return firstFallS < buckets.get(cold - 1).toS()
                || buckets.stream().skip(cold).anyMatch(bucket -> StrictMath.log(bucket.tps()) < coldLevel);
    }

    /** How many buckets pass before the run first holds the level of its second half; 0 if that is no warm-up. */
    private int coldBuckets() {
        if (buckets.size() < FEWEST_FOR_WARM_UP) {
            return 0;
        }
        double level = level(secondHalf());
        double noise = noise(secondHalf());
        int cold = 0;
        while (cold < buckets.size() / 2
                && level(buckets.subList(cold, cold + 1)) < level - Math.max(tolerance(cold), noise)) {
            cold++;
        }
        // A ramp that only just reaches the level by half-time, or goes on after it, is a drift.
        int quarter = buckets.size() / 4;
        boolean settled = cold < buckets.size() / 2
                && Math.abs(level(buckets.subList(buckets.size() - quarter, buckets.size()))
                                - level(secondHalf().subList(0, quarter)))
                        < Math.max(WARM_UP_LOSS / 3, 2 * noise);
        return settled
                        && cold * intervalsPerBucket >= SHORTEST_WARM_UP
                        && level - level(buckets.subList(0, (cold + 1) / 2)) > Math.max(WARM_UP_LOSS, SIGMAS * noise)
                ? cold
                : 0;
    }

    /** An episode leaves a gap. The warm-up goes on past it only if the run is still clearly cold. */
    private double tolerance(int bucket) {
        boolean afterAGap = bucket > 0
                && buckets.get(bucket).fromS() > buckets.get(bucket - 1).toS();
        return afterAGap ? WARM_UP_LOSS : WARM_UP_LOSS / 3;
    }

    private static Optional<Remark> drift(List<Bucket> run) {
        if (run.size() < FEWEST_FOR_DRIFT) {
            return Optional.empty();
        }
        double[] parts = IntStream.range(0, DRIFT_PARTS)
                .mapToDouble(i -> level(run.subList(i * run.size() / DRIFT_PARTS, (i + 1) * run.size() / DRIFT_PARTS)))
                .toArray();
        double change = parts[DRIFT_PARTS - 1] - parts[0];
        boolean steady = IntStream.range(1, DRIFT_PARTS)
                        .mapToDouble(i -> (parts[i] - parts[i - 1]) / change)
                        .allMatch(share -> share > 0 && share <= LARGEST_STEP_SHARE)
                && IntStream.range(2, DRIFT_PARTS)
                        .allMatch(i -> (parts[i] - parts[i - 2]) / change <= LARGEST_PAIR_SHARE);
        return steady && Math.abs(change) > Math.max(LEAST_DRIFT, SIGMAS * noise(run))
                ? Optional.of(new Remark(
                        Finding.Kind.DRIFT,
                        false,
                        0,
                        run.get(run.size() - 1).toS(),
                        "tps kept " + (change < 0 ? "falling" : "rising") + ", from "
                                + Figures.rounded(StrictMath.exp(parts[0])) + " to "
                                + Figures.rounded(StrictMath.exp(parts[DRIFT_PARTS - 1])) + " ("
                                + Figures.signedPct(100 * StrictMath.expm1(change))
                                + "), so the result depends on the run's length"))
                : Optional.empty();
    }

    private List<Bucket> secondHalf() {
        return buckets.subList(buckets.size() / 2, buckets.size());
    }

    /** The logarithm of the median. */
    private static double level(List<Bucket> some) {
        return StrictMath.log(Sample.median(some.stream().mapToDouble(Bucket::tps)));
    }

    /** From the steps between neighbours, which a trend hardly changes. Their median is about one standard deviation. */
    private static double noise(List<Bucket> some) {
        return Sample.median(IntStream.range(1, some.size())
                .mapToDouble(i -> Math.abs(
                        StrictMath.log(some.get(i).tps() / some.get(i - 1).tps()))));
    }

    @Override
    public State state() {
        return new State(List.copyOf(buckets), intervalsPerBucket, steppedUp, firstFallS);
    }

    @Override
    public void restore(State state) {
        buckets.addAll(state.buckets());
        intervalsPerBucket = state.intervalsPerBucket();
        steppedUp = state.steppedUp();
        firstFallS = state.firstFallS();
    }

    @Override
    public int stateVersion() {
        return 2;
    }

    @Override
    public boolean migrate(int version, ObjectNode state) {
        return true;
    }
}
