package dev.pgtremor.core.spikes;

import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.detection.Detector;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.detection.Stateful;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.results.Finding;
import dev.pgtremor.core.stats.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows one source's throughput over minutes, in blocks of a few intervals, and finds where it fell by a quarter or more.
 *
 * <p>The spike detector's normal follows a slow slide all the way down, so it never sees one. Here the reference is the
 * highest level that the run has held lately. A slide is a sag. A fall in one step is a shift, which is reported here only
 * if it was lost in the noise of single intervals.
 */
public final class SagDetector implements Detector, Stateful<SagDetector.State> {
    /** A block's median is not moved by a spike, and still shows a slide of half a minute as several steps. */
    private static final double BLOCK_S = 5;

    private static final int FEWEST_IN_A_BLOCK = 3;
    /** Ten minutes at one report a second. A slower slide is a drift. */
    private static final int MOST_BLOCKS = 120;
    /** A level counts as held if it is the median of this many blocks in a row. */
    private static final int HELD_BLOCKS = 3;
    /** A fall in one step must last for this many blocks, which gives the spike detector the first word. */
    private static final int STAYED_BLOCKS = 4;

    private static final double LEAST_FALL = -StrictMath.log(0.75);
    /** The reference is the highest of many blocks and the bottom is the lowest, so chance alone sets them far apart. */
    private static final double SIGMAS = 6;
    /** Where one step between blocks makes up more of the fall than this, it was no slide. */
    private static final double LARGEST_STEP_SHARE = 0.6;
    /** A run within this of its earlier level has recovered. */
    private static final double RECOVERED = -StrictMath.log(0.9);
    /** A sag ends once it has not deepened for this long, and for as long as it took to fall. */
    private static final double LEVEL_FOR_S = 60;

    /** @param clients how many were at work, which tells a slower server from clients that have left */
    record Block(double fromS, double toS, double tps, double clients) {}

    /** @param lowestAtS when it last deepened */
    record Sag(long timeMs, double fromS, double toS, double lowestAtS, Loss loss) {}

    /** After a sag, a rise towards this throughput is its recovery, until this time. */
    record Recovery(double tps, double untilS) {}

    record State(
            List<Reading> pending,
            List<Block> blocks,
            @Nullable Sag sag,
            @Nullable Recovery recovery) {}

    private final List<Reading> pending = new ArrayList<>();
    private final List<Block> blocks = new ArrayList<>();
    private @Nullable Sag sag;
    private @Nullable Recovery recovery;

    @Override
    public List<Episode> accept(Event event, RunContext run) {
        // A rate limit fixes throughput, and silence is a stall.
        if (!(event.data() instanceof Interval interval) || interval.rateLimited() || interval.transactions() == 0) {
            return List.of();
        }
        Reading reading = Reading.of(interval, event.timeMs());
        pending.add(reading);
        if (pending.size() < FEWEST_IN_A_BLOCK || reading.toS() - pending.get(0).fromS() < 0.9 * BLOCK_S) {
            return List.of();
        }
        Block block = new Block(
                pending.get(0).fromS(),
                reading.toS(),
                Sample.median(pending, Reading::tps),
                Sample.median(pending, one -> one.mean() ? one.busyClients() : one.threads()));
        pending.clear();
        blocks.add(block);
        blocks.subList(0, Math.max(0, blocks.size() - MOST_BLOCKS)).clear();
        if (recovery != null && sag == null && fall(recovery.tps(), block.tps()) < RECOVERED) {
            double declaredS = block.toS() + Thresholds.SHIFT_INTERVALS * reading.spanS();
            recovery = new Recovery(recovery.tps(), Math.min(recovery.untilS(), declaredS));
        }
        return sag == null ? lookForAFall(event.timeMs()) : follow(sag, block);
    }

    @Override
    public List<Episode> ending(RunContext run) {
        return sag == null ? List.of() : List.of(describe(sag, false));
    }

    /** The steps down within a sag and the steps up out of it are the sag's. Any other step down is the new reference. */
    @Override
    public boolean absorbs(Finding episode, boolean better) {
        if (episode.kind() != Finding.Kind.SHIFT) {
            return false;
        }
        double fromS = requireNonNullElse(episode.fromS(), 0.0);
        if (sag != null || (better && recovery != null && fromS <= recovery.untilS())) {
            return true;
        }
        if (!better) {
            blocks.removeIf(block -> block.fromS() < fromS);
        }
        return false;
    }

    private List<Episode> lookForAFall(long nowMs) {
        Block latest = blocks.get(blocks.size() - 1);
        double top = highestHeld();
        double fall = fall(top, latest.tps());
        // A few transactions a second give the same count again and again, which hides their noise.
        double countNoise = 1 / Math.sqrt(latest.tps() * (latest.toS() - latest.fromS()));
        if (fall < LEAST_FALL || fall < SIGMAS * Math.max(noise(), countNoise)) {
            return List.of();
        }
        int start = blocks.size() - 1;
        while (fall(top, blocks.get(start).tps()) > fall / 5) {
            start--;
        }
        List<Block> descent = List.copyOf(blocks.subList(start, blocks.size()));
        if (fall(descent.get(0).clients(), latest.clients()) > fall / 2) {
            forgetAllBut(1);
            return List.of();
        }
        int steepest = 1;
        for (int i = 2; i < descent.size(); i++) {
            steepest = stepInto(descent, i) > stepInto(descent, steepest) ? i : steepest;
        }
        if (stepInto(descent, steepest) > LARGEST_STEP_SHARE * fall) {
            return shift(descent.get(steepest - 1), descent.subList(steepest, descent.size()), nowMs);
        }
        if (descent.size() <= HELD_BLOCKS) {
            return List.of();
        }
        double fromS = descent.get(1).fromS();
        double lostS =
                descent.stream().skip(1).mapToDouble(block -> lostS(top, block)).sum();
        sag = new Sag(timeMs(fromS, nowMs), fromS, latest.toS(), latest.toS(), new Loss(top, latest.tps(), lostS));
        return List.of(describe(sag, true));
    }

    private List<Episode> shift(Block before, List<Block> after, long nowMs) {
        if (after.size() < STAYED_BLOCKS) {
            return List.of();
        }
        double tps = Sample.median(after.stream().mapToDouble(Block::tps));
        double fromS = after.get(0).fromS();
        double toS = after.get(after.size() - 1).toS();
        Loss loss = new Loss(before.tps(), tps, (toS - fromS) * (1 - tps / before.tps()));
        String message = "a new level: tps from " + Figures.rounded(before.tps()) + " to " + Figures.rounded(tps);
        Episode shift =
                new Episode(Finding.Kind.SHIFT, false, timeMs(fromS, nowMs), fromS, toS, null, 0, message, false, loss);
        boolean large = after.stream().allMatch(block -> fall(highestHeld(), block.tps()) > Thresholds.WANDER);
        forgetAllBut(after.size());
        return large && fall(before.tps(), tps) > Thresholds.WANDER ? List.of(shift) : List.of();
    }

    private List<Episode> follow(Sag open, Block block) {
        Loss loss = open.loss();
        double top = loss.usualTps();
        boolean risen = fall(top, block.tps()) < fall(top, loss.lowestTps()) / 2;
        boolean level = block.toS() - open.lowestAtS() > Math.max(LEVEL_FOR_S, open.lowestAtS() - open.fromS());
        if (risen || level) {
            sag = null;
            recovery = new Recovery(top, block.toS() + MOST_BLOCKS * (block.toS() - block.fromS()));
            forgetAllBut(1);
            return List.of(describe(open, false));
        }
        sag = new Sag(
                open.timeMs(),
                open.fromS(),
                block.toS(),
                block.tps() < loss.lowestTps() ? block.toS() : open.lowestAtS(),
                new Loss(top, Math.min(loss.lowestTps(), block.tps()), loss.seconds() + lostS(top, block)));
        return List.of(describe(sag, true));
    }

    private static Episode describe(Sag sag, boolean open) {
        Loss loss = sag.loss();
        String message =
                "tps slid from " + Figures.rounded(loss.usualTps()) + " to " + Figures.rounded(loss.lowestTps())
                        + " (" + Figures.signedPct(100 * (loss.lowestTps() / loss.usualTps() - 1)) + ") over "
                        + Figures.rounded(sag.lowestAtS() - sag.fromS()) + " s";
        return new Episode(Finding.Kind.SAG, open, sag.timeMs(), sag.fromS(), sag.toS(), null, 0, message, false, loss);
    }

    /** 0 while there are too few blocks. */
    private double highestHeld() {
        double highest = 0;
        for (int i = HELD_BLOCKS; i <= blocks.size(); i++) {
            double a = blocks.get(i - 3).tps();
            double b = blocks.get(i - 2).tps();
            double c = blocks.get(i - 1).tps();
            // Their median is higher only if two of them are.
            if (a > highest ? b > highest || c > highest : b > highest && c > highest) {
                highest = Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
            }
        }
        return highest;
    }

    /** The standard deviation of a block, from second differences, which a steady slide does not change. */
    private double noise() {
        double typical = Sample.median(IntStream.range(2, blocks.size())
                .mapToDouble(i -> Math.abs(stepInto(blocks, i) - stepInto(blocks, i - 1))));
        return Sample.MAD_TO_SIGMA * typical / Math.sqrt(6) * (1 + Thresholds.FEW_INTERVALS / (blocks.size() - 2));
    }

    private void forgetAllBut(int latest) {
        blocks.subList(0, blocks.size() - latest).clear();
    }

    private long timeMs(double atS, long nowMs) {
        return nowMs - Math.round((blocks.get(blocks.size() - 1).toS() - atS) * 1000);
    }

    private static double stepInto(List<Block> some, int index) {
        return fall(some.get(index - 1).tps(), some.get(index).tps());
    }

    /** The logarithm of the ratio; 0 if either is unknown. */
    private static double fall(double from, double to) {
        return from > 0 && to > 0 ? StrictMath.log(from / to) : 0;
    }

    private static double lostS(double usualTps, Block block) {
        return (block.toS() - block.fromS()) * (1 - block.tps() / usualTps);
    }

    @Override
    public State state() {
        return new State(List.copyOf(pending), List.copyOf(blocks), sag, recovery);
    }

    @Override
    public void restore(State state) {
        pending.addAll(state.pending());
        blocks.addAll(state.blocks());
        sag = state.sag();
        recovery = state.recovery();
    }
}
