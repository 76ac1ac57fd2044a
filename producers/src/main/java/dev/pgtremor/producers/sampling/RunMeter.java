package dev.pgtremor.producers.sampling;

import dev.pgtremor.core.events.Interval;
import dev.pgtremor.core.events.Usage;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Measures the processes of one run between two of its progress lines, which tell the transactions of that window. The
 * window begins at the first line, so connecting is left out. The run's writing thread uses it.
 */
public final class RunMeter {
    /** A run's last line cannot be foreseen, so a reading is taken whenever the window has grown by this share. */
    private static final double GROWTH = 0.1;

    private static final double LONGEST_GAP_S = 10;

    /** Reading so many tasks a second takes about a thousandth of a core. A window is always let double. */
    private static final double TASKS_PER_S = 50;

    /** Lines that come further from their times than this are not those of a benchmark that runs now. */
    private static final double LARGEST_CLOCK_RATIO = 1.25;

    /** What ended processes have used is known in ticks, so less than this would be too coarse. */
    private static final double FEWEST_TICKS = 10;

    private final Path root;
    private final KernelFiles files;
    private final LongSupplier nanos;
    private final Subject subject;
    private final long ownPid = ProcessHandle.current().pid();
    private @Nullable ProcessMeter window;
    private @Nullable ProcessMeter whole;
    private TaskCounts reapedBefore = TaskCounts.ZERO;
    private long firstNanos;
    private double elapsedS;
    private double transactions;
    private double readAtS;
    private double readTransactions;
    /** The window as it was before the latest line, if backends had ended by that line. */
    private @Nullable Usage beforeTheyEnded;

    public RunMeter(Subject subject) {
        this(Path.of("/"), System::nanoTime, subject);
    }

    RunMeter(Path root, LongSupplier nanos, Subject subject) {
        this.root = root;
        files = new KernelFiles(root);
        this.nanos = nanos;
        this.subject = subject;
    }

    /** To be called just before a command that is one benchmark starts. If it is too short for a window, all of it counts. */
    public void commandStarts() {
        whole = new ProcessMeter(root, subject.postmaster(files), List.of());
        whole.ignore(subject.samplersBackend);
        whole.read();
        reapedBefore = TaskCounts.ofReaped(files, ownPid).orElse(TaskCounts.ZERO);
    }

    /** To be called as soon as the interval's line has come. */
    public void accept(Interval interval) {
        if (window == null) {
            ProcessMeter meter = new ProcessMeter(root, subject.postmaster(files), subject.clientPids());
            meter.ignore(subject.samplersBackend);
            window = meter.read() ? meter : null;
            firstNanos = nanos.getAsLong();
            return;
        }
        beforeTheyEnded = null;
        elapsedS += interval.spanS();
        transactions += interval.transactions();
        double affordableS = Math.min(readAtS, window.tasks() / TASKS_PER_S);
        if (elapsedS - readAtS >= Math.max(affordableS, Math.min(LONGEST_GAP_S, GROWTH * readAtS))) {
            window.ignore(subject.samplersBackend);
            read(window);
        }
    }

    /** Takes the transactions that the tool's summary counts, if it does. */
    public Optional<Usage> finish(@Nullable Long allTransactions) {
        // At the last line the clients may be leaving, and a backend that has gone takes its time in the run queue with
        // it.
        if (beforeTheyEnded != null
                && beforeTheyEnded.totals().containsKey(Usage.RUN_QUEUE)
                && beforeTheyEnded.transactions() > 0) {
            return Optional.of(beforeTheyEnded);
        }
        Optional<Usage> usage = window != null && readTransactions >= 1
                ? Optional.of(window.usage(Math.round(readTransactions)))
                : Optional.ofNullable(allTransactions).flatMap(this::ofTheWholeCommand);
        return usage.filter(one -> one.transactions() > 0 && !one.totals().isEmpty());
    }

    private void read(ProcessMeter meter) {
        double ratio = (nanos.getAsLong() - firstNanos) / 1e9 / elapsedS;
        Usage before = meter.usage(Math.round(readTransactions));
        int ended = meter.endedBackends();
        if (ratio < LARGEST_CLOCK_RATIO && 1 / ratio < LARGEST_CLOCK_RATIO && meter.read(true)) {
            beforeTheyEnded = meter.endedBackends() > ended ? before : null;
            readAtS = elapsedS;
            // The readings come a little after their lines, and not equally so.
            readTransactions = transactions * (nanos.getAsLong() - firstNanos) / 1e9 / elapsedS;
        }
    }

    /** The client is by now among the children that this process has reaped. */
    private Optional<Usage> ofTheWholeCommand(long count) {
        if (whole == null || !whole.read()) {
            return Optional.empty();
        }
        TaskCounts client =
                TaskCounts.ofReaped(files, ownPid).orElse(reapedBefore).minus(reapedBefore);
        Map<String, Double> totals = new HashMap<>(whole.usage(count).totals());
        totals.remove(Usage.RUN_QUEUE);
        totals.remove(Usage.CONTEXT_SWITCHES);
        totals.computeIfPresent(Usage.PAGE_FAULTS, (name, faults) -> faults + client.faults());
        totals.put(Usage.CLIENT_CPU, client.cpuUs());
        return client.cpuUs() + totals.getOrDefault(Usage.SERVER_CPU, 0.0) < FEWEST_TICKS * TaskCounts.TICK_US
                ? Optional.empty()
                : Optional.of(new Usage(count, totals));
    }
}
