package dev.pgtremor.producers.turns;

import dev.pgtremor.core.events.Payload;
import dev.pgtremor.producers.sampling.Sampler;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Drives a side's samplers by its own clock, so that every look falls into one of its turns. */
public final class SideSampling {
    /** A sample is due this long before its second ends, so that the last one is taken while the side still runs. */
    private static final long LEAD_NANOS = 40_000_000;

    /** When a sampler last took a sample. */
    private record Since(long wallNanos, long ownNanos) {}

    private final List<Sampler> samplers;
    private final long periodNanos;
    private final boolean sharedServer;
    private final Map<String, Since> since = new HashMap<>();

    /** {@code sharedServer} says whether the other side uses the same server. */
    public SideSampling(List<Sampler> samplers, Duration period, boolean sharedServer) {
        this.samplers = List.copyOf(samplers);
        periodNanos = period.toNanos();
        this.sharedServer = sharedServer;
    }

    /** Takes the samples from which the first rates count. The side's clock has not yet started. */
    public void start(BiConsumer<String, Payload> out) {
        for (Sampler sampler : samplers) {
            sampler.sample().forEach(sample -> out.accept(sampler.source(), sample));
            since.put(sampler.source(), new Since(System.nanoTime(), 0));
        }
    }

    /** Samples until the side's turns are over. */
    public void run(TurnClock clock, BiConsumer<String, Payload> out, Runnable betweenLooks)
            throws InterruptedException {
        long glanceNanos = Sampler.GLANCE.toNanos();
        long sampleNanos = periodNanos - Math.min(LEAD_NANOS, periodNanos / 2);
        long lookNanos = Math.min(sampleNanos, glanceNanos - LEAD_NANOS);
        while (clock.await(lookNanos)) {
            if (lookNanos < sampleNanos) {
                samplers.forEach(Sampler::glance);
            } else {
                samplers.forEach(sampler -> take(sampler, clock, out));
                sampleNanos += periodNanos * (1 + (clock.nanos() - sampleNanos) / periodNanos);
            }
            betweenLooks.run();
            lookNanos = Math.min(sampleNanos, Math.max(lookNanos + glanceNanos, clock.nanos()));
        }
    }

    private void take(Sampler sampler, TurnClock clock, BiConsumer<String, Payload> out) {
        Since now = new Since(System.nanoTime(), clock.nanos());
        Since before = since.getOrDefault(sampler.source(), now);
        since.put(sampler.source(), now);
        double share = (double) Math.max(1, now.ownNanos() - before.ownNanos())
                / (double) Math.max(1, now.wallNanos() - before.wallNanos());
        sampler.sample()
                .forEach(sample -> out.accept(sampler.source(), TurnSamples.restate(sample, share, sharedServer)));
    }
}
