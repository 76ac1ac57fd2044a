package dev.pgtremor.producers.profiling;

import dev.pgtremor.core.events.Profile;
import dev.pgtremor.producers.sampling.ServerProcesses;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A running perf. Its samples go to its open windows, or without any they wait until those of a past span are taken. */
public final class Profiler implements AutoCloseable {
    /** Twenty seconds of 32 busy cores. Samples wait this long only where no progress line comes. */
    private static final int MOST_WAITING = 320_000;

    private static final int MOST_REMEMBERED = 10_000;

    /** The kind of a process that had ended by the time that its first sample was read. */
    private static final String SHORT_LIVED = "short-lived process";

    /** A stretch of time, by {@link System#nanoTime}. */
    record Span(long fromNanos, long toNanos) {}

    private record Sample(long nanos, String stack) {}

    private final Profile.Method method;
    private final long postmaster;
    private final ServerProcesses titles;
    private final Consumer<String> warnings;
    private final Map<Long, String> kinds = new HashMap<>();
    private final ProcessTree tree;
    private final Map<String, String> stacks = new HashMap<>();
    private final Deque<Sample> waiting = new ArrayDeque<>();
    private final List<ProfileWindow> windows = new CopyOnWriteArrayList<>();
    private final PerfPipeline perf;
    private volatile long ignored;
    private volatile long latestNanos = System.nanoTime();
    private volatile long droppedNanos = Long.MIN_VALUE;
    private boolean stopped;
    private boolean failed;

    Profiler(List<ProcessBuilder> recordAndScript, Profile.Method method, ProcessTree tree, Consumer<String> warnings) {
        this.method = method;
        this.tree = tree;
        postmaster = tree.postmaster;
        this.warnings = warnings;
        titles = new ServerProcesses(postmaster);
        perf = new PerfPipeline(recordAndScript, new PerfScript(this::sample, this::forked)::line);
    }

    /** Leaves out one process, such as the sampler's own backend. */
    void ignore(long pid) {
        ignored = pid;
    }

    /** Counts a server's samples from now on, without those of one process, such as the sampler's own backend. */
    public ProfileWindow open(long postmasterPid, long ignoredPid) {
        ProfileWindow window = new ProfileWindow(this, postmasterPid, ignoredPid);
        windows.add(window);
        return window;
    }

    /** Switches the sampling off or on again, within about a millisecond. That is how its cost is measured. */
    public void pause(boolean paused) {
        perf.send(paused ? "disable" : "enable");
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
    synchronized boolean checkAlive() {
        if (!stopped && !failed && !perf.alive()) {
            failed = true;
            perf.close();
            boolean serverGone = postmaster != 0 && ProcessHandle.of(postmaster).isEmpty();
            warnings.accept("perf has ended (" + (serverGone ? "the server has gone" : Perf.gist(complaints()))
                    + "), so the run goes on without a profile from here on");
        }
        return !stopped && !failed;
    }

    /** The time up to which all samples have come. It trails the present by a second or two, and more while the server is idle. */
    long completeNanos() {
        return latestNanos;
    }

    /** Waits for the last samples, and returns whether all have come. */
    synchronized boolean stop() {
        if (checkAlive()) {
            stopped = true;
            long nowNanos = System.nanoTime();
            failed = !perf.stop();
            if (failed) {
                warnings.accept("perf fell too far behind with its samples, so the end of the run has no profile");
            } else {
                latestNanos = Math.max(latestNanos, nowNanos);
            }
            if (complaints().contains(" lost ")) {
                warnings.accept("perf could not keep up and lost samples, so the functions' times are too low");
            }
        }
        return !failed;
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
        if (droppedNanos > span.fromNanos && !counts.isEmpty()) {
            warnings.accept(
                    "the progress lines are too far apart to keep all samples, so the functions' times are too low");
        }
        return counts;
    }

    private void sample(long pid, long nanos, String frames) {
        for (ProfileWindow window : windows) {
            if (pid != window.ignored && tree.belongs(pid, window.postmaster)) {
                window.add(nanos, (pid == window.postmaster ? ServerProcesses.POSTMASTER : kindOf(pid)) + ";" + frames);
            }
        }
        if (windows.isEmpty() && postmaster != 0 && pid != ignored && tree.belongs(pid, postmaster)) {
            if (stacks.size() > MOST_REMEMBERED) {
                stacks.clear();
            }
            Sample sample = new Sample(nanos, stacks.computeIfAbsent(kindOf(pid) + ";" + frames, same -> same));
            synchronized (waiting) {
                waiting.addLast(sample);
                droppedNanos = waiting.size() > MOST_WAITING ? waiting.removeFirst().nanos : droppedNanos;
            }
        }
        latestNanos = Math.max(latestNanos, nanos);
    }

    /** The number may have been another process's before. */
    private void forked(long pid, long parent) {
        kinds.remove(pid);
        tree.forked(pid, parent);
    }

    private String kindOf(long pid) {
        if (kinds.size() > MOST_REMEMBERED) {
            kinds.clear();
        }
        String kind = kinds.computeIfAbsent(pid, absent -> titles.kindOf(pid).orElse(null));
        return kind == null ? SHORT_LIVED : kind;
    }
}
