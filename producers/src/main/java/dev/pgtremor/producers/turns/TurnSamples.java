package dev.pgtremor.producers.turns;

import dev.pgtremor.core.events.Culprit;
import dev.pgtremor.core.events.HostSample;
import dev.pgtremor.core.events.Payload;
import dev.pgtremor.core.events.ServerSample;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Restates a sample for a side that had only a part of the sample's span, and takes out what its pauses would falsify. */
final class TurnSamples {
    /** The host's figures that are of this side's processes alone. */
    private static final Set<String> OWN_CPU = Set.of("client_cpu_pct", "client_thread_cpu_pct", "server_cpu_pct");

    /** We stop the side ourselves, and the host's other work is mostly the other side. */
    private static final Set<String> MISLEADING = Set.of("client_stopped_pct", "server_stopped_pct", "other_cpu_pct");

    private static final Set<String> OTHER_SIDE = Set.of("postgres", "postmaster", "pgbench");

    private TurnSamples() {}

    /**
     * Gives rates by the side's own seconds.
     *
     * @param share the part of the span that was the side's own
     * @param sharedServer whether the other side uses the same server, whose counters are then of both
     */
    static Payload restate(Payload sample, double share, boolean sharedServer) {
        if (sample instanceof ServerSample server) {
            Map<String, Double> values = new HashMap<>(server.values());
            values.keySet().removeIf(name -> sharedServer && name.endsWith("_per_s"));
            values.replaceAll((name, value) -> name.endsWith("_per_s") ? Math.rint(100 * value / share) / 100 : value);
            return new ServerSample(values, server.culprits());
        }
        if (!(sample instanceof HostSample host)) {
            return sample;
        }
        Map<String, Double> values = new HashMap<>(host.values());
        values.keySet().removeIf(name -> MISLEADING.contains(name) || (sharedServer && name.equals("server_cpu_pct")));
        values.replaceAll((name, value) -> OWN_CPU.contains(name) ? Math.rint(value / share) : value);
        Map<String, Culprit> culprits = host.culprits() == null ? new HashMap<>() : new HashMap<>(host.culprits());
        culprits.remove(Culprit.STOPPED);
        Map.of(Culprit.CPU, "busiest_cpu_pct", Culprit.IO, "busiest_io_bytes_per_s")
                .forEach((role, figure) -> {
                    Culprit busiest = culprits.get(role);
                    if (busiest != null && OTHER_SIDE.contains(String.valueOf(busiest.process()))) {
                        culprits.remove(role);
                        values.remove(figure);
                    }
                });
        return new HostSample(values, culprits);
    }
}
