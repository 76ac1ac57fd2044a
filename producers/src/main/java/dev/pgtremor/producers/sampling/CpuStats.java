package dev.pgtremor.producers.sampling;

import static dev.pgtremor.producers.sampling.KernelFiles.addColumn;
import static dev.pgtremor.producers.sampling.KernelFiles.numbersAfter;

import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The shares of CPU time, the runnable tasks, and the context switches. */
final class CpuStats implements StatCollector.KernelFile {
    /** The columns of /proc/stat. Guest time is already within user time. */
    private static final List<String> STATES =
            List.of("user", "user", "system", "idle", "iowait", "system", "system", "steal");

    /** The part of the system time that went to hard and soft interrupts, which are no process's work. */
    private static final String INTERRUPTS = "cpu_interrupt_pct";

    private static final Pattern RUNNABLE = Pattern.compile(" (\\d{1,9})/");

    private final Counters ticks = new Counters();
    private DoubleSummaryStatistics runnable = new DoubleSummaryStatistics();
    private int cpus;

    @Override
    public String name() {
        return "/proc/stat";
    }

    /** The kernel's count of runnable tasks is of one moment and jumps about, so a sample averages several. */
    @Override
    public void glance(KernelFiles files) {
        Matcher tasks = RUNNABLE.matcher(files.text("proc/loadavg"));
        if (tasks.find()) {
            runnable.accept(Integer.parseInt(tasks.group(1)));
        }
    }

    @Override
    public void read(KernelFiles files, long nanos, SampleDraft sample) {
        String stat = files.text("proc/stat");
        double[] columns = numbersAfter(stat, "cpu ");
        Map<String, Double> byState = new HashMap<>();
        for (int i = 0; i < STATES.size(); i++) {
            addColumn(byState, "cpu_" + STATES.get(i) + "_pct", columns, i, 1);
        }
        addColumn(byState, INTERRUPTS, columns, 5, 1);
        addColumn(byState, INTERRUPTS, columns, 6, 1);
        Map<String, Double> spent = ticks.advance(byState, nanos);
        double all =
                spent.values().stream().mapToDouble(Double::doubleValue).sum() - spent.getOrDefault(INTERRUPTS, 0.0);
        if (all > 0) {
            spent.forEach((name, part) -> sample.gauges.put(name, Counters.rounded(100 * part / all)));
        }
        cpus = cpus > 0 ? cpus : HostDescription.cpus(stat);
        for (double tasks : numbersAfter(stat, "procs_running")) {
            runnable.accept(tasks);
            sample.gauges.put("runnable", Counters.rounded(runnable.getAverage()));
            sample.gauges.put("cpus", (double) cpus);
        }
        runnable = new DoubleSummaryStatistics();
        addColumn(sample.totals, "context_switches_per_s", numbersAfter(stat, "\nctxt"), 0, 1);
    }
}
