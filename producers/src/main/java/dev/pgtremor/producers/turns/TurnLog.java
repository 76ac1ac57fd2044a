package dev.pgtremor.producers.turns;

import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.Summary;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Makes a side's intervals from its pgbench's logs, one for each second of its own clock.
 *
 * <p>Throughput is the transactions that ended in the counted parts of its turns, over the length of those parts. Latencies are
 * of the same transactions, without those that began before the turn did.
 */
public final class TurnLog implements AutoCloseable {
    private static final long SECOND_NANOS = 1_000_000_000;

    /** One thread's log, and the first turn that it has not passed. */
    private static final class Cursor {
        final Transactions log;
        int turn;

        Cursor(Transactions log) {
            this.log = log;
        }
    }

    private final TurnClock clock;
    private final long durationS;
    private final List<Cursor> threads = new ArrayList<>();
    /** A turn belongs to the second in which it began. */
    private final TreeMap<Long, TurnSums> seconds = new TreeMap<>();

    private final TurnSums whole = new TurnSums();
    private int turnsTimed;
    /** The transactions that completed from the first turn to the last, whether counted or not. */
    private long measured;

    private long logged;

    public TurnLog(List<Path> files, TurnClock clock, long durationS) throws IOException {
        this.clock = clock;
        this.durationS = durationS;
        try {
            for (Path file : files) {
                threads.add(new Cursor(new Transactions(file)));
            }
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** Hands on the intervals that every thread has passed. pgbench writes in blocks, so at a low rate they come late. */
    public void advance(Consumer<Payload> out) throws IOException {
        read();
        TurnClock.Turn earliest = clock.turn(
                threads.stream().mapToInt(thread -> thread.turn).min().orElse(0) - 1);
        if (earliest != null) {
            emit(secondOf(earliest), out);
        }
    }

    /**
     * Hands on the rest, now that pgbench has ended. A run that was cut short loses its last, partial second.
     *
     * @param releasedNanos when pgbench was continued, after its last turn, to end
     */
    public void finish(long releasedNanos, Consumer<Payload> out) throws IOException {
        read();
        long releasedUs = clock.epochUs(releasedNanos);
        for (Cursor thread : threads) {
            for (Transactions log = thread.log; log.peek(); log.take()) {
                logged += log.latencyUs >= 0 ? 1 : 0;
                measured += log.latencyUs >= 0 && log.endUs < releasedUs && turnsTimed > 0 ? 1 : 0;
            }
        }
        long wholeSeconds = Math.min(durationS, clock.nanos() / SECOND_NANOS);
        emit(wholeSeconds, out);
        whole.latencies(0, (double) wholeSeconds, true).ifPresent(out);
    }

    /** All that pgbench completed, with its warm-up. */
    public long loggedTransactions() {
        return logged;
    }

    /** pgbench's own summary, with the figures of the turns in place of its own, which include the pauses. */
    public Summary summary(Summary printed) {
        boolean ended = printed.whole() && clock.nanos() >= durationS * SECOND_NANOS;
        return new Summary(
                printed.tool(),
                printed.toolVersion(),
                printed.parameters(),
                (double) durationS,
                ended || measured > 0 ? measured : null,
                printed.failed() == null ? null : whole.failed,
                ended ? whole.tps() : null,
                null,
                null,
                whole.latencyMs(),
                whole.stddevMs(),
                null,
                null);
    }

    @Override
    public void close() throws IOException {
        for (Cursor thread : threads) {
            thread.log.close();
        }
    }

    private void read() throws IOException {
        for (TurnClock.Turn turn = clock.turn(turnsTimed); turn != null; turn = clock.turn(++turnsTimed)) {
            sums(turn).countedNanos += turn.countedNanos();
        }
        for (Cursor thread : threads) {
            while (thread.turn < turnsTimed && passes(thread)) {
                thread.turn++;
            }
        }
    }

    /** Adds up a thread's transactions in its next turn. Returns whether the log goes on beyond that turn. */
    private boolean passes(Cursor thread) throws IOException {
        TurnClock.Turn turn = clock.turn(thread.turn);
        if (turn == null) {
            return false;
        }
        long requestedUs = clock.epochUs(turn.requestedNanos());
        long fromUs = clock.epochUs(turn.countedFromNanos());
        long toUs = clock.epochUs(turn.countedToNanos());
        TurnSums sums = sums(turn);
        Transactions log = thread.log;
        for (; log.peek() && log.endUs < toUs; log.take()) {
            boolean counted = log.endUs >= fromUs;
            if (log.latencyUs < 0) {
                sums.failed += counted ? 1 : 0;
                continue;
            }
            logged++;
            measured += thread.turn > 0 || log.endUs >= requestedUs ? 1 : 0;
            sums.completed += counted ? 1 : 0;
            if (counted && log.endUs - log.latencyUs >= requestedUs) {
                sums.addLatency(log.latencyUs);
            }
        }
        return log.peek();
    }

    private void emit(long untilS, Consumer<Payload> out) {
        while (!seconds.isEmpty() && seconds.firstKey() < untilS) {
            Map.Entry<Long, TurnSums> first = seconds.pollFirstEntry();
            double fromS = first.getKey().doubleValue();
            double toS = (double) (seconds.isEmpty() ? untilS : Math.min(untilS, seconds.firstKey()));
            whole.add(first.getValue());
            out.accept(first.getValue().interval(fromS, toS));
            first.getValue().latencies(fromS, toS, false).ifPresent(out);
        }
    }

    private TurnSums sums(TurnClock.Turn turn) {
        return seconds.computeIfAbsent(secondOf(turn), second -> new TurnSums());
    }

    private long secondOf(TurnClock.Turn turn) {
        return Math.min(durationS - 1, turn.ownNanos() / SECOND_NANOS);
    }
}
