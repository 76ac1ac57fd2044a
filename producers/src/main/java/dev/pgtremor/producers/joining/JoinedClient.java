package dev.pgtremor.producers.joining;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Joined;
import dev.pgtremor.core.events.Latencies;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.RunEnd;
import dev.pgtremor.core.events.RunStart;
import dev.pgtremor.core.events.Summary;
import dev.pgtremor.core.events.ToolLine;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One joined client, as the run's writer sees it. It moves the client's events onto the run's clock. */
final class JoinedClient {
    /** Its heartbeats come within ten seconds. The rest is time for Kafka to restart. */
    private static final Duration GONE_AFTER = Duration.ofSeconds(45);

    final String source;
    final ClockSkew skew = new ClockSkew();

    private final Deque<Event> waiting = new ArrayDeque<>();
    private long heardMs;
    private long nextSeq;
    private boolean ended;
    private @Nullable Double shiftS;

    JoinedClient(String source) {
        this.source = source;
    }

    void heard(Letter letter, long arrivedMs) {
        skew.add(letter.sentMs(), arrivedMs);
        heardMs = arrivedMs;
        Event event = letter.event();
        if (event != null && event.seq() == nextSeq && !ended) {
            nextSeq++;
            waiting.add(event);
        }
    }

    /** Whether more is to be expected of it. */
    boolean present(long nowMs) {
        return !ended && nowMs - heardMs < GONE_AFTER.toMillis();
    }

    /** Hands on what has come. Intervals wait until the run's clock has started. */
    void deliver(@Nullable Long runsZeroMs, BiConsumer<Long, Payload> out) {
        while (!waiting.isEmpty() && (runsZeroMs != null || !(waiting.getFirst().data() instanceof Interval))) {
            Event event = waiting.remove();
            long timeMs = skew.toOurs(event.timeMs());
            Payload data = event.data();
            if (data instanceof RunStart start) {
                out.accept(timeMs, new Joined(start.parameters(), start.command()));
            } else if (data instanceof Interval interval) {
                if (shiftS == null) {
                    shiftS = (timeMs - requireNonNull(runsZeroMs)) / 1000.0 - interval.toS();
                }
                out.accept(timeMs, interval.over(shifted(interval.fromS()), shifted(interval.toS())));
            } else if (data instanceof Latencies latencies) {
                out.accept(timeMs, latencies.over(shifted(latencies.fromS()), shifted(latencies.toS())));
            } else if (data instanceof ToolLine || data instanceof Summary) {
                out.accept(timeMs, data);
            } else if (data instanceof RunEnd end) {
                ended = true;
                if (!end.interrupted() && requireNonNullElse(end.exitStatus(), 0) != 0) {
                    out.accept(
                            timeMs,
                            new ToolLine(
                                    ToolLine.Kind.ERROR,
                                    "the benchmark of " + source + " exited with " + end.exitStatus()));
                }
            }
        }
    }

    private double shifted(double seconds) {
        return Math.max(0, Figures.thousandths(seconds + requireNonNullElse(shiftS, 0.0)));
    }
}
