package dev.pgtremor.core.fitness;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.results.Finding;
import org.jspecify.annotations.Nullable;

/** A thread of the benchmark client has no time to spare, so a faster server could not show it. */
final class ClientBound implements Condition {
    /** A thread that never waits for an answer still loses some of its core to interrupts and to the sampler. */
    private static final double SATURATED_PCT = 90;

    @Override
    public Finding.Kind kind() {
        return Finding.Kind.CLIENT_BOUND;
    }

    @Override
    public @Nullable Observation observe(Event event) {
        if (!(event.data() instanceof HostSample sample) || !sample.values().containsKey("client_thread_cpu_pct")) {
            return null;
        }
        // A core has only the time that the hypervisor leaves it. Past a half, that is too coarse a guide.
        double leftShare = 1 - Math.min(50, sample.values().getOrDefault("cpu_steal_pct", 0.0)) / 100;
        double busiestPct = Math.min(100, sample.values().getOrDefault("client_thread_cpu_pct", 0.0) / leftShare);
        return new Observation(busiestPct >= SATURATED_PCT, busiestPct, null);
    }

    @Override
    public String describe(Spell spell, boolean onAgentsHost) {
        return "a thread of the benchmark client used " + Figures.fixed(spell.mean(), 0) + "% of a core "
                + spell.howLong()
                + ", so the client was the limit and not the server; give it more threads (pgbench -j), or a machine of its own";
    }
}
