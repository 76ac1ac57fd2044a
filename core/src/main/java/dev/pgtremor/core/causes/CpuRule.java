package dev.pgtremor.core.causes;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.Culprit;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Blames other processes of the host, when they took CPU time that was scarce. */
final class CpuRule implements CauseRule {
    /** In percent of one CPU. What the kernel's clock ticks leave unaccounted for is less. */
    private static final double MORE_PCT = 25;
    /** Our own samplers and the kernel's workers come to about one task. */
    private static final double FEWEST_MORE_TASKS = 1.5;

    @Override
    public Optional<Evidence> weigh(EpisodeSamples samples) {
        Optional<Rise> demand = demand(samples);
        if (demand.isEmpty() || DiskRule.takesTheCpus(samples) || worksForAnotherCause(samples)) {
            return Optional.empty();
        }
        Rise rise = demand.get();
        Culprit process = busiest(samples);
        String cpus = Figures.count(Math.round(samples.cpu.cpus()), "CPU");
        return Optional.of(new Evidence(
                "cpu",
                Evidence.Basis.CONTENTION,
                takenS(samples),
                process,
                () -> !timed(samples)
                        ? "tasks that wanted a CPU rose " + rise.fromTo() + ", on " + cpus
                        : "other processes took " + Figures.fixed(rise.level() / 100, 1) + " of " + cpus + " (usually "
                                + Figures.fixed(rise.usual() / 100, 1) + ")"
                                + (process == null ? "" : ", led by " + process.who())));
    }

    /** The time that other processes took from the benchmark. */
    static double takenS(EpisodeSamples samples) {
        return demand(samples)
                .map(rise -> timed(samples)
                        ? samples.cpu.takenS(
                                samples.host,
                                one -> rise.excess(one) / Math.max(100, 100 * samples.cpu.cpus() - rise.usual()))
                        : takenByTasksS(samples, rise))
                .orElse(0.0);
    }

    /** The busiest other process, unless it is as busy all the time. */
    static @Nullable Culprit busiest(EpisodeSamples samples) {
        SampleWindow host = samples.host;
        return host.rise(one -> one.figureOr("busiest_cpu_pct", 0), 1).isPresent()
                ? host.culprit(Culprit.CPU, one -> one.figureOr("other_cpu_pct", 0))
                : null;
    }

    /** Older samples have no CPU time of processes, and only the kernel's count of runnable tasks. */
    private static boolean timed(EpisodeSamples samples) {
        return samples.host.has("other_cpu_pct");
    }

    private static Optional<Rise> demand(EpisodeSamples samples) {
        return timed(samples)
                ? samples.host.boundedRise(
                        one -> one.figure("other_cpu_pct") + one.figureOr("own_cpu_pct", 0), MORE_PCT)
                : samples.host.rise("runnable", Math.max(FEWEST_MORE_TASKS, samples.cpu.cpus() / 2));
    }

    /** Each further task that runs in the server also keeps about one of the benchmark's waiting in the run queue. */
    private static double takenByTasksS(EpisodeSamples samples, Rise runnable) {
        WaitTimes waits = samples.waits;
        double inTheServer = Stream.of(
                        VacuumRule.working(samples),
                        CheckpointRule.busy(samples),
                        waits.window.rise(one -> waits.backends(one, WaitKind.RUNNING), 1))
                .flatMap(Optional::stream)
                .mapToDouble(Rise::excess)
                .sum();
        double explained = inTheServer + Math.min(waits.clients + 1, 2 * inTheServer);
        return samples.cpu.takenByTasksS(samples.host, one -> runnable.excess(one) - explained);
    }

    /** The program that storms the server or sends it queries takes CPU time too, as does the kernel for a checkpoint's writes. */
    private static boolean worksForAnotherCause(EpisodeSamples samples) {
        Culprit busiest = busiest(samples);
        if (busiest == null) {
            return ConnectionsRule.storm(samples).isPresent()
                    || (samples.disk.traffic().isPresent()
                            && CheckpointRule.busy(samples).isPresent());
        }
        return Stream.of(Culprit.CONNECTIONS, Culprit.QUERY)
                .map(role -> samples.server.culprit(role, one -> one.figureOr("others_working", 0)))
                .anyMatch(session -> session != null && Objects.equals(session.application(), busiest.process()));
    }
}
