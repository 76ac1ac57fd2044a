package dev.pgtremor.core.causes;

import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** What other tasks cost the benchmark by wanting the CPUs of the database's host. */
final class CpuContention {
    /** With this much idle time a task that wants a CPU gets one, and with half as much it often does not. */
    private static final double AMPLE_IDLE_PCT = 36;
    /** Tasks that are pinned to some CPUs wait for them while others are idle, which shows as so much more pressure. */
    private static final double MORE_PRESSURE_PCT = 30;

    /** It also shows as so many more tasks in the run queue. Pressure misses that where some task was always waiting. */
    private static final double MORE_QUEUED_TASKS = 3;

    private final SampleWindow host;
    private final Suspicion episode;
    private final double clients;

    CpuContention(SampleWindow host, Suspicion episode, double clients) {
        this.host = host;
        this.episode = episode;
        this.clients = clients;
    }

    /** Where the host is not sampled, the benchmark is taken to have a CPU for each client. */
    double cpus() {
        double cpus = host.most("cpus");
        return cpus > 0 ? cpus : clients;
    }

    /**
     * The time that goes to so many further tasks. They get less than if they had one rival on each CPU, and more than an even
     * share with all that are runnable, since a benchmark's tasks often sleep. The geometric mean of the two is taken.
     */
    double takenByTasksS(SampleWindow window, ToDoubleFunction<TimedSample> tasks) {
        double cpus = cpus();
        return takenS(window, one -> {
            double more = tasks.applyAsDouble(one);
            TimedSample kernel = host.beside(one);
            double rivals = Math.max(cpus, kernel == null ? 0 : kernel.figureOr("runnable", 0) - more);
            return more > 0 ? more / (more + Math.sqrt(cpus * rivals)) : 0;
        });
    }

    /** The time that this share of the CPUs comes to, in the samples in which they were scarce. */
    double takenS(SampleWindow window, ToDoubleFunction<TimedSample> share) {
        Optional<Rise> pressure = host.rise("pressure_cpu_pct", MORE_PRESSURE_PCT);
        Optional<Rise> queue = host.rise(CpuContention::queuedTasks, MORE_QUEUED_TASKS);
        return window.seconds(one -> share.applyAsDouble(one) * scarcity(host.beside(one), pressure, queue));
    }

    private static double queuedTasks(TimedSample host) {
        return host.figure("runnable") - host.figure("cpus") * (1 - idlePct(host) / 100);
    }

    static double idlePct(TimedSample host) {
        return host.figure("cpu_idle_pct") + host.figureOr("cpu_iowait_pct", 0);
    }

    /** From 0 to 1. Without a sample of the host, only a general slowdown may be for want of a CPU. */
    private double scarcity(@Nullable TimedSample sample, Optional<Rise> pressure, Optional<Rise> queue) {
        if (sample == null || Double.isNaN(idlePct(sample))) {
            return episode.stoodStill() ? 0 : 1;
        }
        return pressure.filter(rise -> rise.excess(sample) >= MORE_PRESSURE_PCT).isPresent()
                        || queue.filter(rise -> rise.excess(sample) >= MORE_QUEUED_TASKS)
                                .isPresent()
                ? 1
                : Math.max(0, Math.min(1, 2 - 2 * idlePct(sample) / AMPLE_IDLE_PCT));
    }
}
