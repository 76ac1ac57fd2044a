package dev.pgtremor.core.course;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgtremor.core.Figures;
import dev.pgtremor.core.causes.Blame;
import dev.pgtremor.core.detection.Detector;
import dev.pgtremor.core.detection.RunContext;
import dev.pgtremor.core.detection.Stateful;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.ServerInfo;
import dev.pgtremor.core.events.ServerLog;
import dev.pgtremor.core.events.ServerSample;
import dev.pgtremor.core.results.Finding;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Counts a run's checkpoints, those that the amount of WAL forced, and the changes of level that came with them. */
public final class CheckpointCycles implements Detector, Stateful<CheckpointCycles.State> {
    /** With this many, every run of the same length gets about the same share of their cost. */
    private static final int SEVERAL = 3;
    /** A checkpoint with fewer buffers to write, as in a read-only run, costs nothing. */
    private static final double FEWEST_BUFFERS = 100;

    record State(
            int begun,
            boolean running,
            double firstS,
            double latestS,
            double buffers,
            double sampledS,
            int absorbedShifts,
            boolean slowedByCheckpoint,
            double writingS,
            ForcedCheckpoints forced,
            long forcedAndTold) {}

    private int begun;
    private boolean running;
    private double firstS;
    private double latestS;
    private double buffers;
    private double sampledS;
    /** When a checkpoint was last seen to write. */
    private double writingS;

    private int absorbedShifts;
    private boolean slowedByCheckpoint;
    private ForcedCheckpoints forced = ForcedCheckpoints.NONE;
    private long forcedAndTold;

    /** From the second forced checkpoint on it reports at once. All else waits for the end, since the run may yet go on. */
    @Override
    public List<Remark> accept(Event event, RunContext run) {
        if (event.data() instanceof RunEnd) {
            return ending(run.clock().elapsedS()).stream().toList();
        }
        if (event.data() instanceof ServerInfo server) {
            forced = forced.with(server);
        } else if (event.data() instanceof ServerLog entry) {
            forced = forced.with(entry);
        } else if (event.data() instanceof ServerSample sample && run.clock().started()) {
            add(sample, run.clock().seconds(event.timeMs()));
        }
        // The finding's time is that of the first checkpoint, so one must have been sampled.
        if (begun == 0 || forced.count() <= Math.max(1, forcedAndTold)) {
            return List.of();
        }
        forcedAndTold = forced.count();
        return List.of(remark(true, sampledS, forced.describe(sampledS)));
    }

    @Override
    public boolean absorbs(Finding episode, boolean better) {
        if (episode.kind() == Finding.Kind.SHIFT) {
            absorbs(Blame.CHECKPOINT.equals(episode.cause()), better);
        }
        return false;
    }

    /** Takes a sample from so many seconds into the run. */
    public void add(ServerSample sample, double atS) {
        Map<String, Double> values = sample.values();
        // The counters also grow for a checkpoint that is skipped, so it is the buffers that show one at work.
        double written = values.getOrDefault("buffers_checkpoint_per_s", 0.0) * Math.max(0, atS - sampledS);
        boolean started =
                values.getOrDefault("checkpoints_timed", 0.0) + values.getOrDefault("checkpoints_requested", 0.0) > 0;
        forced = forced.with(sample, Math.max(0, atS - sampledS));
        sampledS = atS;
        buffers += written;
        if (started || (written > 0 && !running && begun == 0)) {
            firstS = begun++ == 0 ? Figures.thousandths(Math.max(0, atS - 1)) : firstS;
            latestS = Math.max(0, atS - 1);
        }
        running = written > 0;
        writingS = running ? atS : writingS;
    }

    /** Whether a shift repeats the fall or the recovery of an earlier checkpoint. It is then counted. */
    public boolean absorbs(boolean blamedOnCheckpoint, boolean better) {
        boolean repeat = better ? slowedByCheckpoint : blamedOnCheckpoint && begun > 1;
        slowedByCheckpoint = !better && blamedOnCheckpoint;
        absorbedShifts += repeat ? 1 : 0;
        return repeat;
    }

    /** What is worth saying of a run that has ended after so many seconds. */
    public Optional<Remark> ending(double elapsedS) {
        String message;
        if (forced.count() > 0) {
            message = forced.describe(elapsedS)
                    + (absorbedShifts > 0
                            ? "; throughput fell and rose with them " + Figures.count(absorbedShifts, "more time")
                            : "");
        } else if (begun >= SEVERAL && absorbedShifts > 0) {
            message = Figures.count(begun, "checkpoint") + " began, one every "
                    + Figures.rounded((latestS - firstS) / (begun - 1)) + " s, and throughput fell and rose with them "
                    + Figures.count(absorbedShifts, "more time");
        } else if (begun > 0 && begun < SEVERAL && buffers >= FEWEST_BUFFERS) {
            message = Figures.count(begun, "checkpoint") + " fell inside the run and wrote "
                    + Figures.count(Math.round(buffers), "buffer")
                    + ", so it compares badly with runs that had none; run CHECKPOINT before each run, or run long enough for several";
        } else {
            return Optional.empty();
        }
        return Optional.of(remark(false, elapsedS, message));
    }

    private Remark remark(boolean open, double elapsedS, String message) {
        double toS = Math.max(firstS + 1, Math.min(elapsedS, Figures.thousandths(Math.max(writingS, latestS + 1))));
        return new Remark(Finding.Kind.CHECKPOINT, open, firstS, toS, message);
    }

    @Override
    public State state() {
        return new State(
                begun,
                running,
                firstS,
                latestS,
                buffers,
                sampledS,
                absorbedShifts,
                slowedByCheckpoint,
                writingS,
                forced,
                forcedAndTold);
    }

    @Override
    public void restore(State state) {
        begun = state.begun();
        running = state.running();
        firstS = state.firstS();
        latestS = state.latestS();
        buffers = state.buffers();
        sampledS = state.sampledS();
        absorbedShifts = state.absorbedShifts();
        slowedByCheckpoint = state.slowedByCheckpoint();
        writingS = state.writingS();
        forced = state.forced();
        forcedAndTold = state.forcedAndTold();
    }

    @Override
    public int stateVersion() {
        return 2;
    }

    @Override
    public boolean migrate(int version, ObjectNode state) {
        state.putObject("forced");
        state.put(
                "writing_s",
                state.path("running").asBoolean() ? state.path("sampled_s").asDouble() : 0);
        return true;
    }
}
