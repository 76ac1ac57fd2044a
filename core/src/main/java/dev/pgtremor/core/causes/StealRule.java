package dev.pgtremor.core.causes;

import java.util.Optional;

/** Blames the hypervisor, for the time in which it did not run the host's CPUs. */
final class StealRule implements CauseRule {
    /** Less than ten points of the time does not double anyone's latency. */
    private static final double MORE_PCT = 10;
    /** On a shared host any further load brings ten or twenty points of steal with it, so only more is a root cause. */
    private static final double HEAVY_PCT = 30;
    /** A backend on a stolen CPU keeps those on the others waiting. */
    private static final double KNOCK_ON = 2;
    /** Steal comes in waves, and the throughput follows each of them. */
    private static final double SIGMAS = 1.5;

    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        return samples.host
                .rise(one -> one.figure("cpu_steal_pct"), MORE_PCT, SIGMAS)
                .map(steal -> new Evidence(
                        "cpu-steal",
                        steal.excess() >= HEAVY_PCT ? Evidence.Basis.CONTENTION : Evidence.Basis.SYMPTOM,
                        samples.host.seconds(one -> KNOCK_ON * steal.excess(one) / 100),
                        null,
                        () -> "the CPU time that the hypervisor took rose " + steal.fromTo() + "%"));
    }
}
