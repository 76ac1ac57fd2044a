package dev.pgtremor.core.fitness;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.Event;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.results.Finding;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Other work, or the hypervisor, takes CPU time that the benchmark could have had. Its own load does not count. */
final class BusyHost implements Condition {
    /** While no CPU is idle, whatever others take is taken from the benchmark. The kernel's threads take less than this. */
    private static final double TAKEN_PCT_WHEN_FULL = 10;

    private static final double FULL_BELOW_IDLE_PCT = 10;
    /** With CPUs to spare, others still share caches and memory. */
    private static final double TAKEN_PCT = 25;
    /** Waking a sleeping CPU is booked as steal too, and so can the benchmark's own I/O be. A CPU that never sleeps has neither. */
    private static final double NEVER_ASLEEP_PCT = 2;

    /** These work for the benchmark, although the sampler may not know them as its client or its server. */
    private static final Set<String> BENCHMARKS_OWN = Set.of(
            "postgres", "postmaster", "pgbench", "sysbench", "pgbouncer", "pgpool", "pgcat", "odyssey", "docker-proxy");

    @Override
    public Finding.Kind kind() {
        return Finding.Kind.BUSY_HOST;
    }

    /** The other side is such work itself, and both sides share all the rest. */
    @Override
    public boolean spoilsBlocks() {
        return false;
    }

    @Override
    public @Nullable Observation observe(Event event) {
        if (!(event.data() instanceof HostSample sample)) {
            return null;
        }
        Map<String, Double> values = sample.values();
        Culprit busiest = sample.culprit(Culprit.CPU);
        boolean own = busiest != null && busiest.process() != null && BENCHMARKS_OWN.contains(busiest.process());
        double othersShare = othersPct(values, own) / Math.max(1, values.getOrDefault("cpus", 1.0));
        double stolen = values.getOrDefault("cpu_steal_pct", 0.0);
        boolean full = values.getOrDefault("cpu_idle_pct", 100.0) < FULL_BELOW_IDLE_PCT;
        if (othersShare >= (full ? TAKEN_PCT_WHEN_FULL : TAKEN_PCT)) {
            return new Observation(true, othersShare, own ? null : busiest);
        }
        double asleep = values.getOrDefault("cpu_idle_pct", 100.0) + values.getOrDefault("cpu_iowait_pct", 0.0);
        return new Observation(
                stolen >= TAKEN_PCT && asleep < NEVER_ASLEEP_PCT, stolen, Culprit.ofProcess(null, "the hypervisor"));
    }

    /** In percent of one core. */
    private static double othersPct(Map<String, Double> values, boolean busiestIsOwn) {
        double rest = values.getOrDefault("other_cpu_pct", 0.0);
        double busiest = values.getOrDefault("busiest_cpu_pct", 0.0);
        if (!values.containsKey("server_cpu_pct")) {
            // A server whose processes cannot be seen, as in a container, is in the rest. Only a named process counts
            // then.
            return busiestIsOwn ? 0 : busiest;
        }
        // The rest is counted in clock ticks, and in a virtual machine it can come out below one process's exact time.
        return busiestIsOwn ? rest - busiest : Math.max(rest, busiest);
    }

    @Override
    public String describe(Spell spell, boolean onAgentsHost) {
        Culprit busiest = spell.culprit();
        boolean stolen = busiest != null && busiest.pid() == null;
        return (stolen ? "the hypervisor" : "other work") + " took " + Figures.fixed(spell.mean(), 0) + "% of the "
                + (onAgentsHost ? "database host's" : "host's") + " CPU time " + spell.howLong()
                + (busiest == null || stolen ? "" : ", and the busiest process was " + busiest.who())
                + (stolen
                        ? "; use a machine with CPUs of its own"
                        : "; stop that work, or give the benchmark CPUs of its own");
    }
}
