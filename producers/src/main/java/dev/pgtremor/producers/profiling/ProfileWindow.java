package dev.pgtremor.producers.profiling;

import dev.pgtremor.core.events.Profile;
import java.util.Optional;

/** The profile of one server from the moment that this was opened until {@link #end}. */
public final class ProfileWindow {
    private final Profiler profiler;
    private final Profile.Method method;
    private final long fromNanos;
    private final StackCounts counts = new StackCounts();
    private volatile long lengthNanos = Long.MAX_VALUE;
    final long postmaster;
    final long ignored;

    ProfileWindow(Profiler profiler, long postmaster, long ignored) {
        this.profiler = profiler;
        this.postmaster = postmaster;
        this.ignored = ignored;
        method = ServerBuild.of(postmaster).profiledBy(profiler.method());
        fromNanos = System.nanoTime();
    }

    /** Later samples do not count. */
    public void end() {
        lengthNanos = Math.min(lengthNanos, System.nanoTime() - fromNanos);
    }

    /**
     * Stops the profiler, for all its windows, and waits for its last samples. There is no profile, but a warning, if perf
     * has died.
     *
     * @param seconds the run's length
     * @param transactions those that completed within the window
     */
    public Optional<Profile> profile(double seconds, double transactions) {
        end();
        return profiler.stop()
                ? Optional.of(new Profile(0, seconds, true, transactions, method, counts.bounded()))
                : Optional.empty();
    }

    void add(long nanos, String stack) {
        if (nanos - fromNanos >= 0 && nanos - fromNanos < lengthNanos) {
            counts.add(stack, 1);
        }
    }
}
