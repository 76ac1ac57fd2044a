package dev.pgtremor.producers.profiling;

import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Profile;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts a profiler's samples at the progress lines of one run. The run's writing thread uses it. */
public final class RunProfiler {
    private record Awaited(Interval interval, Profiler.Span span) {}

    private final Profiler profiler;
    private final Clock clock;
    private final long startNanos = System.nanoTime();
    private final Deque<Awaited> awaited = new ArrayDeque<>();
    private final ProfileSum sum = new ProfileSum();
    private boolean anyInterval;

    /** To be made just before the run begins. */
    public RunProfiler(Profiler profiler, Clock clock) {
        this.profiler = profiler;
        this.clock = clock;
    }

    /** Takes an interval of all the run's clients, and the epoch time of its end. */
    public void accept(Interval interval, long endMs) {
        anyInterval = true;
        long toNanos = System.nanoTime() - (clock.millis() - endMs) * 1_000_000;
        if (profiler.checkAlive()) {
            awaited.add(new Awaited(interval, new Profiler.Span(toNanos - (long) (interval.spanS() * 1e9), toNanos)));
        }
    }

    /** The profiles of the intervals whose samples have all come by now. */
    public List<Profile> due() {
        List<Profile> due = new ArrayList<>();
        while (!awaited.isEmpty() && awaited.getFirst().span.toNanos() <= profiler.completeNanos()) {
            Awaited next = awaited.removeFirst();
            due.add(sum.add(new Profile(
                    next.interval.fromS(),
                    next.interval.toS(),
                    false,
                    Math.rint(next.interval.transactions()),
                    profiler.method(),
                    profiler.take(next.span))));
        }
        return due;
    }

    /**
     * The remaining profiles, and last that of the whole run. A run without progress lines is profiled from start to end.
     *
     * @param transactions those of the tool's summary
     * @param last whether no further run follows, so that perf may stop
     */
    public List<Profile> finish(@Nullable Long transactions, boolean last) {
        long endNanos = System.nanoTime();
        if (last) {
            profiler.stop();
        }
        List<Profile> profiles = due();
        if (!anyInterval && transactions != null && profiler.completeNanos() >= endNanos) {
            Profiler.Span all = new Profiler.Span(startNanos, endNanos);
            double seconds = Math.rint((endNanos - startNanos) / 1e6) / 1000;
            sum.add(new Profile(0, seconds, false, transactions, profiler.method(), profiler.take(all)));
        }
        sum.whole().ifPresent(profiles::add);
        return profiles;
    }
}
