package dev.pgtremor.producers.profiling;

import dev.pgtremor.core.Failure;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.Profile;
import dev.pgtremor.core.profiles.Stacks;
import dev.pgtremor.producers.sampling.Subject;
import dev.pgtremor.producers.sampling.Ticker;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Profiles the sampled server for an agent, which knows nothing of runs. It cuts the samples into seconds with their whole
 * stacks, from which {@link RemoteProfile} takes those of a run. It follows the server through a restart.
 */
public final class AgentProfiler implements AutoCloseable {
    private static final long SLICE_NANOS = 1_000_000_000;
    private static final int MOST_CHARS_PER_SLICE = 100_000;

    /** An idle server gives no samples, and then its empty seconds would all be sent at once. */
    private static final long LONGEST_BACKLOG_NANOS = 30 * SLICE_NANOS;

    private final Perf perf;
    private final Subject subject;
    private final Clock clock;
    private final Consumer<String> warnings;
    private @Nullable Profiler profiler;
    private long postmaster;
    private long cutNanos;

    /** To be made after the first looks of the subject's samplers. Fails if the server cannot be profiled. */
    public AgentProfiler(Perf perf, Subject subject, Clock clock, Consumer<String> warnings) {
        this.perf = perf;
        this.subject = subject;
        this.clock = clock;
        this.warnings = warnings;
        attach();
    }

    /** The seconds whose samples have all come. Each bears the time of its end, and counts its own from 0. */
    public synchronized List<Ticker.Taken> due() {
        if (profiler == null || !profiler.checkAlive()) {
            followRestart();
            return List.of();
        }
        profiler.ignore(subject.samplersBackend());
        List<Ticker.Taken> slices = new ArrayList<>();
        cutNanos = Math.max(cutNanos, profiler.completeNanos() - LONGEST_BACKLOG_NANOS);
        for (; cutNanos + SLICE_NANOS <= profiler.completeNanos(); cutNanos += SLICE_NANOS) {
            Profiler.Span span = new Profiler.Span(cutNanos, cutNanos + SLICE_NANOS);
            Profile slice = new Profile(
                    0,
                    SLICE_NANOS / 1e9,
                    false,
                    0,
                    profiler.method(),
                    Stacks.bounded(profiler.take(span), MOST_CHARS_PER_SLICE));
            long endMs = clock.millis() - (System.nanoTime() - span.toNanos()) / 1_000_000;
            slices.add(new Ticker.Taken(endMs, Event.AGENT, List.of(slice)));
        }
        return slices;
    }

    @Override
    public synchronized void close() {
        if (profiler != null) {
            profiler.close();
        }
        profiler = null;
        postmaster = -1;
    }

    private void followRestart() {
        long current = subject.postmaster();
        try {
            if (postmaster > 0 && current != 0 && current != postmaster) {
                attach();
            }
        } catch (Failure e) {
            warnings.accept(Failure.reason(e));
        }
    }

    private void attach() {
        postmaster = subject.postmaster();
        profiler = perf.attach(subject);
        cutNanos = System.nanoTime();
    }
}
