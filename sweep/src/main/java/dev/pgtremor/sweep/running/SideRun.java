package dev.pgtremor.sweep.running;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.events.Block;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Partner;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.results.RunResult;
import dev.pgtremor.producers.live.Benchmark;
import dev.pgtremor.producers.live.TurnRecorder;
import dev.pgtremor.producers.pgbench.PgbenchInTurns;
import dev.pgtremor.producers.profiling.Perf;
import dev.pgtremor.producers.profiling.ProfileWindow;
import dev.pgtremor.producers.profiling.Profiler;
import dev.pgtremor.producers.sampling.ProcessMeter;
import dev.pgtremor.producers.turns.TurnClock;
import dev.pgtremor.sweep.turns.Client;
import dev.pgtremor.sweep.turns.Contender;
import dev.pgtremor.sweep.turns.Switch;
import dev.pgtremor.sweep.turns.Turns;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The run of one side of a paired block. Its methods stand in the order of their calls. */
final class SideRun implements AutoCloseable {
    /** Transactions that fit into a turn end well within this. */
    static final Duration TIME_TO_END = Duration.ofSeconds(30);

    private final PairedSide side;
    private final Duration duration;
    private final boolean sharedServer;
    private final TurnRecorder recorder;
    private final @Nullable Perf perf;
    private volatile @Nullable Contender contender;
    private @Nullable Profiler profiler;
    private @Nullable ProfileWindow profiled;
    private @Nullable ProcessMeter meter;
    private long releasedNanos;
    private int status;

    /**
     * @param followed the perf that both sides' servers have inherited, if they have
     * @param sharedServer whether the other side uses the same server
     */
    SideRun(
            PairedSide side,
            Block block,
            Duration duration,
            Recording recording,
            @Nullable Profiler followed,
            boolean sharedServer) {
        profiler = followed;
        this.side = side;
        this.duration = duration;
        this.sharedServer = sharedServer;
        perf = recording.perf();
        recorder = new TurnRecorder(
                recording.recorder(),
                new Benchmark(side.words(duration), side.environment()),
                side.trial.options(recording, block),
                this::clientPid,
                sharedServer);
    }

    /** Leaves the clients connected and stopped. */
    void start(Switch signals, Turns turns) {
        side.moveAside(recorder.samplersBackend());
        if (perf != null && profiler == null && side.postmaster != 0) {
            profiler = perf.attach(side.postmaster);
        }
        Contender started = side.start(signals);
        contender = started;
        side.trial.load().queryOnlyWhile(() -> turns.isOf(started));
        if (!started.stop()) {
            started.release();
            throw PairedChecks.cannot(
                    "the pgbench of " + side.variant.name()
                            + " cannot be stopped between its turns; leave out the wrapper that gives it another user or process group");
        }
    }

    Turns.Seat warmingUp() {
        return new Turns.Seat(contender(), new TurnClock());
    }

    Turns.Seat begin() {
        TurnClock clock = new TurnClock();
        recorder.begin(clock, contender().logs(), duration, side.trial);
        meter = new ProcessMeter(
                sharedServer ? 0 : side.postmaster,
                contender().clients().stream().map(Client::pid).toList());
        meter.ignore(recorder.samplersBackend());
        meter.read();
        // The server does nothing between its turns, so one window holds just those.
        profiled = profiler == null ? null : profiler.open(side.postmaster, recorder.samplersBackend());
        return new Turns.Seat(contender(), clock);
    }

    /** Takes the last reading while the clients are still there, and lets them end. */
    void release() {
        requireNonNull(meter).read();
        releasedNanos = System.nanoTime();
        Optional.ofNullable(profiled).ifPresent(ProfileWindow::end);
        contender().release();
    }

    /** Waits for the clients, and records all that is known of the run. Both sides may do so at once. */
    void count() {
        status = contender().awaitEnd(TIME_TO_END);
        Summary summary = recorder.count(
                releasedNanos,
                contender().clients().stream().map(Client::output).toList(),
                side.shares().stream().mapToInt(PgbenchInTurns.Share::threads).sum());
        if (summary.whole()) {
            long transactions = requireNonNullElse(summary.transactions(), 0L);
            recorder.add(Event.HOST, requireNonNull(meter).usage(transactions));
            Optional.ofNullable(profiled)
                    .flatMap(window -> window.profile((double) duration.toSeconds(), (double) transactions))
                    .ifPresent(profile -> recorder.add(Event.HOST, profile));
        }
    }

    /** Takes the result of the other side, if that is the study's reference and it finished. */
    RunResult end(@Nullable Partner reference, boolean interrupted) {
        if (reference != null) {
            recorder.add(Event.CLIENT, reference);
        }
        return recorder.end(new RunEnd(status, interrupted));
    }

    @Override
    public void close() {
        if (profiler != null) {
            profiler.close();
        }
        recorder.close();
    }

    private OptionalLong clientPid() {
        Contender started = contender;
        return started == null
                ? OptionalLong.empty()
                : OptionalLong.of(started.clients().get(0).pid());
    }

    private Contender contender() {
        return requireNonNull(contender);
    }
}
