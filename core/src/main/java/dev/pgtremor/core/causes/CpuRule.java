package dev.pgtremor.core.causes;

import dev.pgtremor.core.Figures;
import dev.pgtremor.core.events.WaitSample;
import java.util.Optional;

/** Blames saturated CPUs, when more tasks wanted one than the server's own processes explain. */
final class CpuRule implements CauseRule {
    /** With more idle time than this, a task that wants a CPU gets one. */
    private static final double SATURATED_IDLE_PCT = 15;
    /** Further tasks must want at least this share of the CPUs. */
    private static final double CROWDING = 0.5;
    /** Our own samplers and the kernel's workers come to about one task. */
    private static final double FEWEST_MORE_TASKS = 1.5;

    @Override
    public Optional<Evidence> weigh(Samples samples) {
        SampleWindow host = samples.host();
        SampleWindow.Rise runnable = host.rise("runnable");
        double cpus = host.most(one -> one.figure("cpus"));
        double idlePct = -host.rise("busy", one -> -one.figure("cpu_idle_pct")).level();
        // More of the benchmark's own backends run when they work off a queue.
        double serversOwn = samples.server().rise("vacuums_busy").growth()
                + samples.server().rise("checkpoint_busy").growth()
                + samples.waits()
                        .rise("running", one -> one.backends(WaitSample.RUNNING::equals))
                        .growth();
        return idlePct < SATURATED_IDLE_PCT
                        && runnable.exceeds(Math.max(FEWEST_MORE_TASKS, CROWDING * cpus) + serversOwn)
                ? Optional.of(new Evidence("cpu", runnable.figure(), runnable.usual(), runnable.level(), cpus))
                : Optional.empty();
    }

    @Override
    public String describe(Evidence evidence) {
        return "tasks that wanted a CPU rose " + evidence.fromTo()
                + (evidence.capacity() > 0 ? ", on " + Figures.count(Math.round(evidence.capacity()), "CPU") : "");
    }
}
