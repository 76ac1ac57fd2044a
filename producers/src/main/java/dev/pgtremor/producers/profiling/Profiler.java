package dev.pgtremor.producers.profiling;

import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.profiles.Stacks;
import dev.pgtremor.producers.sampling.ServerProcesses;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Samples one server's processes, and keeps the samples until its caller takes those of the times that count. */
public final class Profiler implements AutoCloseable {
    /** A whole run's profile is one record, which must stay well under Kafka's limit of a megabyte in any alphabet. */
    static final int MOST_CHARS = 250_000;

    /** Twenty seconds of 32 busy cores. Samples wait this long only where no progress line comes. */
    private static final int MOST_WAITING = 320_000;

    private static final int MOST_REMEMBERED = 10_000;

    /** The kind of a process that had ended by the time that its first sample was read. */
    private static final String SHORT_LIVED = "short-lived process";

    /** A stretch of time, by {@link System#nanoTime}. */
    public record Span(long fromNanos, long toNanos) {}

    private record Sample(long nanos, String stack) {}

    private final Profile.Method method;
    private final ServerProcesses server;
    private final Consumer<String> warnings;
    private final Map<Long, String> kinds = new HashMap<>();
    private final Map<String, String> stacks = new HashMap<>();
    private final Deque<Sample> waiting = new ArrayDeque<>();
    private final PerfScript script = new PerfScript(this::sample);
    private final PerfPipeline perf;
    private volatile long ignored;
    private volatile long latestNanos = System.nanoTime();
    private boolean stopped;
    private boolean failed;

    Profiler(
            List<ProcessBuilder> recordAndScript,
            Profile.Method method,
            ServerProcesses server,
            Consumer<String> warnings) {
        this.method = method;
        this.server = server;
        this.warnings = warnings;
        perf = new PerfPipeline(recordAndScript, script::line);
    }

    /** Leaves out one process, such as the sampler's own backend. */
    public void ignore(long pid) {
        ignored = pid;
    }

    /**
     * Stops, and gives the profile of a run that was measured in these spans. There is none, but a warning, if perf has died.
     *
     * @param spans in the order of time
     * @param seconds the run's length
     * @param transactions those that completed within the spans
     */
    public Optional<Profile> finish(List<Span> spans, double seconds, double transactions) {
        stop();
        Map<String, Long> sum = new HashMap<>();
        spans.forEach(span -> take(span).forEach((stack, count) -> sum.merge(stack, count, Long::sum)));
        return failed
                ? Optional.empty()
                : Optional.of(new Profile(0, seconds, true, transactions, method, Stacks.bounded(sum, MOST_CHARS)));
    }

    @Override
    public void close() {
        perf.close();
    }

    Profile.Method method() {
        return method;
    }

    boolean awaitSampling() {
        return perf.awaitSampling();
    }

    String complaints() {
        return perf.complaints();
    }

    /** Whether it still samples. Warns once if perf has died. */
    boolean checkAlive() {
        if (!stopped && !failed && !perf.alive()) {
            failed = true;
            perf.close();
            boolean serverGone = ProcessHandle.of(server.postmaster()).isEmpty();
            warnings.accept("perf has ended (" + (serverGone ? "the server has gone" : Perf.gist(complaints()))
                    + "), so the run goes on without a profile from here on");
        }
        return !stopped && !failed;
    }

    /** The time up to which all samples have come. It trails the present by a second or two, and more while the server is idle. */
    long completeNanos() {
        return latestNanos;
    }

    /** Waits for the last samples. */
    void stop() {
        if (!checkAlive()) {
            return;
        }
        stopped = true;
        long nowNanos = System.nanoTime();
        if (perf.stop()) {
            latestNanos = Math.max(latestNanos, nowNanos);
        } else {
            failed = true;
            warnings.accept("perf fell too far behind with its samples, so the end of the run has no profile");
        }
        if (complaints().contains(" lost ")) {
            warnings.accept("perf could not keep up and lost samples, so the functions' times are too low");
        }
    }

    /** Counts the samples of a span by their stacks, and forgets them with all that are older. */
    Map<String, Long> take(Span span) {
        Map<String, Long> counts = new HashMap<>();
        synchronized (waiting) {
            while (!waiting.isEmpty() && waiting.getFirst().nanos < span.toNanos) {
                Sample sample = waiting.removeFirst();
                if (sample.nanos >= span.fromNanos) {
                    counts.merge(sample.stack, 1L, Long::sum);
                }
            }
        }
        return counts;
    }

    private void sample(long pid, long nanos, String frames) {
        if (kinds.size() + stacks.size() > MOST_REMEMBERED) {
            kinds.clear();
            stacks.clear();
        }
        if (pid != ignored) {
            String kind =
                    kinds.computeIfAbsent(pid, absent -> server.kindOf(pid).orElse(null));
            String stack = stacks.computeIfAbsent((kind == null ? SHORT_LIVED : kind) + ";" + frames, same -> same);
            synchronized (waiting) {
                waiting.addLast(new Sample(nanos, stack));
                if (waiting.size() > MOST_WAITING) {
                    waiting.removeFirst();
                }
            }
        }
        latestNanos = Math.max(latestNanos, nanos);
    }
}
