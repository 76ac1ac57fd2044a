package dev.pgtremor.core.causes;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Culprit;
import java.util.Optional;
import java.util.stream.Stream;

/** Blames backends that were stopped, or that waited for nothing and yet did not run. */
final class FrozenRule implements CauseRule {
    /** In a smaller share of a sample, the host's CPU time is mostly that of the calm around the pause. */
    private static final double LEAST_RUNNING = 0.5;

    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        SampleWindow host = samples.host;
        Culprit process = host.culprit(Culprit.STOPPED, one -> one.figureOr("server_stopped_pct", 0));
        return host.rise("server_stopped_pct", ClientRule.LEAST_STOPPED_PCT)
                .map(stopped -> host.seconds(one -> stopped.excess(one) / 100))
                .map(stoppedS -> new Evidence(
                        "frozen",
                        Evidence.Basis.STANDSTILL,
                        stoppedS,
                        process,
                        () -> "a signal or a debugger stopped the server's processes for about "
                                + Figures.fixed(stoppedS, 1) + " s"
                                + (process == null ? "" : ", such as " + process.who())))
                .or(() -> withoutACpu(samples));
    }

    /** A cgroup's freezer leaves no mark on a process, but a backend that seems to run then takes no CPU time. */
    private static Optional<Evidence> withoutACpu(EpisodeSamples samples) {
        WaitTimes waits = samples.waits;
        SampleWindow host = samples.host;
        double ageS = samples.episode.stoodStill() ? waits.ageS(WaitKind.RUNNING) : 0;
        boolean idle = ageS > 0
                && waits.window.during.stream().anyMatch(one -> {
                    TimedSample kernel = host.beside(one);
                    double running = waits.backends(one, WaitKind.RUNNING);
                    return kernel != null
                            && running >= LEAST_RUNNING
                            && busyCpus(kernel) < Math.min(running, kernel.figure("cpus")) / 2;
                });
        // Each of these is a reason of its own for not running.
        boolean heldBack = idle
                && Stream.of("pressure_io_pct", "pressure_memory_pct", "throttled_pct", "cpu_steal_pct")
                        .anyMatch(figure -> host.rise(figure, 10).isPresent());
        return idle && !heldBack
                ? Optional.of(new Evidence(
                        "frozen",
                        Evidence.Basis.STANDSTILL,
                        ageS,
                        null,
                        () -> waits.ofAll(waits.peak(WaitKind.RUNNING)) + " waited for nothing for "
                                + Figures.fixed(ageS, 1) + " s, while the CPUs were idle"))
                : Optional.empty();
    }

    private static double busyCpus(TimedSample host) {
        return (100 - CpuContention.idlePct(host)) / 100 * host.figure("cpus");
    }
}
